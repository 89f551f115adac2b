/** The tasks of a new user's first hour, on real files. */
import { join } from "node:path";
import { expect } from "@playwright/test";
import { FirstHour } from "./testing/first-hour";
import { press, save, test } from "./testing/pages";

const FRIDAY = "2090-06-02T17:00";
const file = (path: string) => join(process.env.APPORTION_CORPUS ?? "../shared/data", path);

test("on Alibaba's openb trace", async ({ page, api }) => {
  const hour = new FirstHour(page, api.id);
  const files = ["openb_node_list_all_node.csv", "openb_pod_list_default.csv"];
  await expect(
    await hour.load(
      files.map((name) => file(`openb/${name}`)),
      { "Role column": "qos" },
    ),
  ).toContainText(/of 125,514 cores.*of 597,684 GiB.*of 6,212 GPUs/);
  await expect(await hour.findWhatIsWrong()).toContainText(
    "openb-pod-2051 (LS) has 1 task waiting",
  );
  await expect(await hour.findNodeAtRisk()).toContainText("32 / 32 cores");
  await expect(await hour.seeWhatIsLeft("Guaranteed")).toContainText(
    "7 tasks running and 0 waiting",
  );
  await expect(await hour.learnWhyItWaits("openb-pod-2051")).toContainText(
    "Needs 8 GPUs. 50 GPUs are free, but at most 4 GPUs on one node.",
  );
  const fit = await hour.askWhetherMoreFit("openb-pod-0005", 20);
  await expect(fit).toContainText("All 20 fit.");
  await press(fit, "Done");

  await hour.draft("Move", "Move quota", { From: "LS", To: "BE", "CPU to move": "20" });
  await expect(hour.region("Steps")).toContainText("LS has no CPU guarantee or limit to give.");
  await expect(await hour.tryWeight("BE", 3)).toContainText(
    "changes nothing for BE (due all it asks)",
  );
  await save(await hour.reserve("BE", "openb-node-1328", FRIDAY), "Reserve");
  await expect(
    await hour.draft("Loss", "Lose a node or zone", { Which: "openb-node-0300" }),
  ).toContainText("1 task stops. 1 more task waits.");
});

test("on a Kubernetes dump", async ({ page, api }) => {
  const hour = new FirstHour(page, api.id);
  await expect(await hour.load(file("kubernetes/kubectl-small.json"))).toContainText(
    "28.16 of 66.11 cores",
  );
  await expect(await hour.findWhatIsWrong()).toContainText("node-d is overcommitted");
  await expect(await hour.findNodeAtRisk()).toContainText("ml/pod/notebook");
  await expect(await hour.seeWhatIsLeft("web")).toContainText("8.2 of 10 cores.");
  await expect(await hour.learnWhyItWaits("ml/pod/too-big")).toContainText("the most is 31 cores");
  const fit = await hour.askWhetherMoreFit("web/pod/api-0", 20);
  await expect(fit).toContainText("3 fit: quota allows 3, nodes allow all 20.");
  await press(fit, "Done");

  await hour.draft("Move", "Move quota", { From: "ml", To: "web", "CPU to move": "20" });
  await expect(hour.region("Steps")).toContainText(/CPU limit: 10 cores\s+to\s+30 cores/);
  await expect(await hour.tryWeight("web", 3)).toContainText(
    "changes nothing for web (due all it asks)",
  );
  const reservation = await hour.reserve("ml", "node-a", FRIDAY);
  await expect(reservation).toContainText(
    "node-a does not offer ports 8112-8114; it lists no ports.",
  );
  await press(reservation, "Cancel");
  await expect(
    await hour.draft("Loss", "Lose a node or zone", { Which: "node-gpu" }),
  ).toContainText("Nothing real has changed.");
  await expect(hour.region("What is stranded")).toContainText("ml/pod/train");
});

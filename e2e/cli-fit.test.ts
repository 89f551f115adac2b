import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { launchCommand } from "@/lib/cli/testing/launch";
import { scratchFolder } from "@/lib/cli/testing/scratch";
import * as k from "@/lib/formats/kubernetes/testing/objects";
import { startServer } from "./testing/server";

test("fit's exit code can stop a rollout, of a workload, a size or a manifest", async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const options = { cwd: scratchFolder(), env: { APPORTION_URL: server.url } };
  const run = (line: string, input = "") =>
    launchCommand(line.split(" "), { ...options, input }).ended;
  expect(await run("fit storefront-testing --count 3")).toMatchObject({
    code: 0,
    stdout: "All 3 fit.\n",
  });
  const short = await run("fit --role apps/testing --requests cpu=1,memory=1GiB --count 5");
  expect([short.code, short.stderr]).toEqual([8, ""]);
  expect(short.stdout).toContain(
    "3 fit: quota allows 3, nodes allow all 5.\nThe next: Needs 1 core",
  );
  expect((await run("fit missing")).code).toBe(4);

  const manifest = stringify(
    k.deployment("d", 2, k.box("1/1Gi"), { spec: { strategy: { type: "Recreate" } } }),
  );
  // As Windows PowerShell saves the output of kubectl.
  writeFileSync(path.join(options.cwd, "d.yaml"), `\uFEFF${manifest}`, "utf16le");
  const [saved, piped, mistyped, mixed] = await Promise.all([
    run("fit -f d.yaml --role apps/testing"),
    run("fit -f - --role apps/testing --count 5 --json", manifest),
    run("fit -f -", manifest.replace("requests:", "request:")),
    run("fit -f d.yaml storefront-testing"),
  ]);
  expect(saved).toMatchObject({ code: 0, stdout: "All 2 fit.\n" });
  expect([piped.code, JSON.parse(piped.stdout)]).toMatchObject([8, { count: 5, fit: 3 }]);
  expect(mistyped).toMatchObject({ code: 3, stderr: expect.stringContaining('field "request"') });
  expect(mixed.code).toBe(2);
});

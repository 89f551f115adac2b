import { expect, onTestFinished, test } from "vitest";
import { launchCommand } from "@/lib/cli/testing/launch";
import { scratchFolder } from "@/lib/cli/testing/scratch";
import { startServer } from "./testing/server";

test("fit's exit code can stop a rollout", async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const options = { cwd: scratchFolder(), env: { APPORTION_URL: server.url } };
  const run = (line: string) => launchCommand(line.split(" "), options).ended;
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
});

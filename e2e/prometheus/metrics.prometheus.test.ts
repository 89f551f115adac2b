import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { inProject } from "@/scripts/support/project.js";
import { startServer } from "../testing/server";

function promtool(args: string[], input?: string) {
  const { error, status, stdout, stderr } = spawnSync("promtool", args, {
    input,
    encoding: "utf8",
  });
  if (error)
    throw new Error("Install promtool, which Debian has in the package prometheus.", {
      cause: error,
    });
  expect(status, stdout + stderr).toBe(0);
}

test("the alert rules fire when they should, and not before", () => {
  promtool(["test", "rules", inProject("e2e/prometheus/alerts.test.yml")]);
});

test("the metrics pass promtool, have every series that a rule reads, and keep names as text", async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const commands = [{ type: "setQuota", role: 'a"}\\{b', limit: { memory: "1GiB" } }];
  await fetch(`${server.url}/api/v1/clusters/demo/changes`, {
    method: "POST",
    body: JSON.stringify({ commands }),
  });
  const body = new FormData();
  body.append("file", new Blob(['{"slaves": [], "frameworks": []}']));
  await fetch(`${server.url}/api/v1/clusters/mirror/imports`, { method: "POST", body });

  const text = await (await fetch(`${server.url}/metrics`)).text();
  promtool(["check", "metrics"], text);
  expect(text).toContain(
    'apportion_role_limit{cluster="demo",role="a\\"}\\\\{b",resource="memory"} 1073741824',
  );
  expect(text).toContain(
    'apportion_role_consumed{cluster="demo",role="ci/jenkins",resource="cpu"} 38\n',
  );
  expect(text).toContain('apportion_role_pending_tasks{cluster="demo",role="ci/jenkins"} 5\n');
  for (const [name] of readFileSync(inProject("docs/prometheus/alerts.yml"), "utf8").matchAll(
    /apportion_\w+/g,
  )) {
    expect(text).toMatch(new RegExp(`^${name}[{ ]`, "m"));
  }
});

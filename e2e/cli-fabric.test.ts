import { availableParallelism, hostname, totalmem } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchCommand } from "@/lib/cli/testing/launch";
import { scratchFolder } from "@/lib/cli/testing/scratch";
import * as sf from "@/lib/formats/service-fabric/testing/files";
import { startServer, type TestServer } from "./testing/server";

let server: TestServer;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

function commandIn(cluster: string, files: sf.Files) {
  const cwd = sf.writeFolder(scratchFolder(), files);
  const env = { APPORTION_URL: server.url, APPORTION_CLUSTER: cluster };
  const run = (line: string) => launchCommand(line.split(" "), { cwd, env }).ended;
  const get = async (list: string) => JSON.parse((await run(`get ${list} --json`)).stdout);
  return { cwd, run, get };
}

test("import takes a folder, a parameter file and single values", async () => {
  const { cwd, run, get } = commandIn("folder", {});
  sf.writeFolder(path.join(cwd, "Shop"), sf.SHOP);
  const asked = await run("import Shop");
  expect([asked.code, asked.stderr]).toEqual([
    3,
    expect.stringContaining("Set --parameter-file to one of Cloud.xml and Local.xml"),
  ]);
  const wrong = await run("import Shop --parameter-file Cloud --parameters Count=0");
  expect(wrong.stderr).toContain('Shop/ApplicationManifest.xml:3: InstanceCount is "0"');

  const done = await run(
    "import Shop --parameter-file ./Shop/ApplicationParameters/Local.xml --parameters Count=2 --role shop",
  );
  expect(done.code, done.stderr).toBe(0);
  expect(await get("workloads")).toMatchObject([
    { name: "Shop/Web", role: "shop", replicas: 2, requests: { cpu: 0.3 } },
  ]);
  expect(await run("import Shop/WebPkg/Config")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("holds no"),
  });
});

test("join registers this machine, and joining again keeps what it does not set", async () => {
  const types =
    sf.nodeType("Main", { Rows: 5 }, { Tier: "main" }) + sf.nodeType("Edge", {}, { Tier: "edge" });
  const { run, get } = commandIn("joined", { "c.xml": sf.clusterManifest(types, "") });
  expect((await run("join")).code).toBe(4);
  await run("import c.xml");
  expect((await run("join --dry-run")).stdout).toContain(`New node ${hostname()}`);
  expect(await run("join --node-type Other")).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("Edge, Main"),
  });
  expect(await get("nodes")).toEqual([]);

  await run("join --node-type Main --fault-domain fd:/a --label ssd=true");
  await run("join --upgrade-domain u1 --label rack=2");
  const [node] = await get("nodes");
  const kept = { name: hostname(), faultDomain: "fd:/a", upgradeDomain: "u1" };
  expect(node).toMatchObject({
    ...kept,
    nodeType: "Main",
    capacity: { Rows: 5 },
    machine: { cpu: availableParallelism() },
  });
  expect(node.machine.memory).toBeGreaterThan(64);
  expect(node.machine.memory).toBeLessThanOrEqual(totalmem() / 2 ** 20);

  await run("join --node-type Edge");
  const [moved] = await get("nodes");
  expect(moved).toMatchObject(kept);
  expect([moved.labels, moved.capacity]).toEqual([{ Tier: "edge", ssd: "true", rack: "2" }, {}]);
});

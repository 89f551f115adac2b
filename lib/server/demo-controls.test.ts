import { expect, test } from "vitest";
import { recordsOf } from "@/lib/engine/records";
import * as c from "@/lib/engine/testing/commands";
import { writeExport } from "@/lib/formats/export/write";
import { PLAY_MINUTES } from "@/lib/model/demo";
import { paletteOf } from "@/lib/views/pages/palette";
import { applyChanges, createCluster } from "./changes";
import { copyCluster } from "./copy";
import { demoCommands } from "./demo";
import { advanceDemo, createDemo, pauseDemo, playDemo, resetDemo } from "./demo-controls";
import { MOST_REPLICAS } from "./demo-demand";
import { startService } from "./testing/service";

const TIERS = ["spark-low", "spark-medium", "spark-high"];
const NOT_DEMO = { code: "not-demo" };

async function startDemo() {
  const server = await startService();
  await createDemo(server.service);
  const state = () => server.state("demo");
  return {
    ...server,
    state,
    change: (...commands: object[]) => applyChanges(server.service, "demo", { commands }),
    summaries: async () => (await server.audit("demo")).map(({ summary }) => summary),
    exported: async () => [...writeExport(recordsOf(await state()))].join(""),
    async running() {
      const { workloads } = await state();
      return TIERS.map((name) => workloads.get(name)!.running);
    },
    async pass(seconds: number) {
      for (let second = 0; second < seconds; second++) {
        server.clock.now += 1000;
        await advanceDemo(server.service, await state());
      }
    },
  };
}

test("a changed weight moves the shares within seconds of playing, and not before", async () => {
  const demo = await startDemo();
  await demo.change(c.weight("analytics/low", 7));
  await demo.pass(3);
  expect(await demo.running()).toEqual([12, 24, 36]);

  await playDemo(demo.service, "demo");
  await demo.pass(6);
  expect(await demo.running()).toEqual([42, 12, 18]);
  await demo.change(c.weight("analytics/low", 1));
  await demo.pass(10);
  expect(await demo.running()).toEqual([12, 24, 36]);
});

test("playing adds no workload, no entry for a beat and only so many tasks, and stops by itself", async () => {
  const demo = await startDemo();
  const roomy = c.node("roomy", "4000/16000000");
  await demo.change(roomy, { type: "setQuota", role: "analytics" });
  const { size } = (await demo.state()).workloads;
  await playDemo(demo.service, "demo");
  const trail = await demo.summaries();
  await demo.pass(25);
  const { workloads } = await demo.state();
  expect(workloads.size).toBe(size);
  for (const name of TIERS) expect(workloads.get(name)!.slots).toHaveLength(MOST_REPLICAS);

  demo.clock.now += PLAY_MINUTES * 60_000;
  await demo.pass(1);
  const { cluster } = await demo.state();
  await demo.pass(3);
  expect(cluster.demo).toEqual({});
  expect((await demo.state()).cluster.revision).toBe(cluster.revision);
  expect(await demo.summaries()).toEqual(trail);
});

test("of two servers one makes each beat, and either can pause it", async () => {
  const demo = await startDemo();
  const other = await demo.another();
  await playDemo(demo.service, "demo");
  const { revision } = await playDemo(other.service, "demo");
  demo.clock.now += 1000;
  const state = await demo.state();
  await Promise.all([demo, other].map(({ service }) => advanceDemo(service, state)));
  expect([revision, (await demo.state()).cluster.revision]).toEqual([2, 3]);
  await pauseDemo(other.service, "demo");
  await demo.pass(2);
  expect((await demo.state()).cluster.revision).toBe(4);
});

test("it stops, and says why, when an edit rules its arrivals out", async () => {
  const demo = await startDemo();
  await playDemo(demo.service, "demo");
  await demo.change({ type: "setRequestRules", role: "analytics", require: ["gpu"] });
  await demo.pass(2);
  expect((await demo.state()).cluster.demo).toEqual({});
  expect((await demo.audit("demo"))[0]).toMatchObject({
    summary: "Stopped the demo's simulated work",
    reason: expect.stringContaining("analytics"),
  });
});

test("it leaves alone a workload that is no longer its own", async () => {
  const demo = await startDemo();
  await demo.change(...TIERS.map(c.remove), c.work("mine", "1", 2, { name: "jenkins-agent" }));
  await expect(playDemo(demo.service, "demo")).rejects.toThrow("Reset it");
});

test("a reset restores every record and task in one revision, and stops the play", async () => {
  const demo = await startDemo();
  const [first, start] = [await demo.exported(), demo.clock.now];
  await demo.change(
    c.node("extra", "8"),
    c.remove("storefront"),
    c.release("r5"),
    c.weight("mine", 4),
    c.settings({ strategy: "pack" }),
  );
  await playDemo(demo.service, "demo");
  await demo.pass(2);
  demo.clock.now = start;
  expect(await resetDemo(demo.service, "demo")).toMatchObject({
    revision: 6,
    demo: { playing: false },
  });
  expect(await demo.exported()).toBe(first);
  const restarted = await (await demo.another()).state("demo");
  expect([...writeExport(recordsOf(restarted))].join("")).toBe(first);
});

test("no other cluster plays or resets: not a copy, an import over the demo, or one with its id", async () => {
  const demo = await startDemo();
  const { service } = demo;
  const isRefused = async (id: string) => {
    const { revision } = (await service.get(id)).cluster;
    for (const control of [playDemo, pauseDemo, resetDemo])
      await expect(control(service, id)).rejects.toMatchObject(NOT_DEMO);
    demo.clock.now += 1000;
    await advanceDemo(service, playing);
    expect((await service.get(id)).cluster.revision).toBe(revision);
  };
  await playDemo(service, "demo");
  const playing = await demo.state();
  await copyCluster(service, "demo", { id: "copy" });
  await isRefused("copy");

  await demo.upload("demo", { file: await demo.exported() }, { replace: "true" });
  await isRefused("demo");

  await service.delete("demo");
  await createCluster(service, { id: "demo", name: "Demo" });
  await demo.change(...demoCommands(demo.clock.now));
  await isRefused("demo");
});

test("each of the demo's families of roles has a hue of its own", async () => {
  const state = await (await startDemo()).state();
  const families = state.roles.values().filter(({ path }) => /^[^/]+$/.test(path));
  const hues = families.map(({ path }) => paletteOf(state)(path).hue);
  expect(hues.toSorted()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
});

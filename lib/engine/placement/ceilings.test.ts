import { expect, test } from "vitest";
import { parseCommand } from "@/lib/model/parse";
import { clusterFree, nodeAccount } from "../read";
import { clusterWith, type TestCluster } from "../testing/cluster";
import { guarantee, node, reserve, settings, work } from "../testing/commands";

const band = (cpu: object) => settings({ metrics: { cpu } });

function ceilings({ state }: TestCluster) {
  const { normalCeiling, hardCeiling } = nodeAccount(state.nodes.get("n1")!, "cpu");
  return [normalCeiling / 1e6, hardCeiling / 1e6];
}

test.each([
  [{}, [100, 100]],
  [{ buffer: 0.2 }, [80, 100]],
  [{ overbooking: 0.2 }, [100, 120]],
  [{ overbooking: -1 }, [100, Infinity]],
])("a capacity of 100 with %j has the ceilings %j", (metric, expected) => {
  const cluster = clusterWith(node("n1", "100"));
  cluster.apply(band(metric));
  expect(ceilings(cluster)).toEqual(expected);
});

test("a resource takes a buffer or overbooking, not both", () => {
  expect(() => parseCommand(band({ buffer: 0.1, overbooking: 0.2 }))).toThrow("never both");
  expect(() => parseCommand(settings({ metrics: { cpus: {} } }))).toThrow('Write "cpu"');
});

test("a buffer takes a new task only when nothing else will do", () => {
  const cluster = clusterWith(node("n1", "100"), band({ buffer: 0.2 }), work("old", "70"));
  expect(cluster.preview(work("new", "31")).effects.started).toEqual([]);
  expect(cluster.preview(work("new", "20")).effects.started).toHaveLength(1);
  // The fuller node, which `spread` would pass over, still has room before its buffer.
  cluster.apply(node("n2", "1000"), work("filler", "750"), work("new", "20"));
  expect([cluster.nodesOf("filler"), cluster.nodesOf("new")]).toEqual([["n2"], ["n2"]]);
});

test("a reservation that reaches into the buffer is still used first", () => {
  const cluster = clusterWith(node("n1", "10"), node("n2", "100"), band({ buffer: 0.5 }));
  cluster.apply(reserve("n1", "db", "9"), work("db", "8"));
  expect(cluster.nodesOf("db")).toEqual(["n1"]);
});

test("overbooking starts what waits, up to its ceiling, and is not counted as free", () => {
  const cluster = clusterWith(node("n1", "100"), work("w", "10", 15));
  cluster.apply(band({ overbooking: 0.2 }));
  expect([cluster.running, clusterFree(cluster.state, "cpu")]).toEqual([{ w: 12 }, 0]);
  cluster.apply(band({ overbooking: -1 }));
  expect(cluster.running).toEqual({ w: 15 });
});

test("overbooking gives no node what it has none of", () => {
  const cluster = clusterWith(node("n1", "0/1024"), band({ overbooking: -1 }), work("w", "1"));
  expect(cluster.running).toEqual({ w: 0 });
});

test("overbooked work does not take the room that a guarantee is owed", () => {
  const cluster = clusterWith(node("n1", "10"), band({ overbooking: 1 }), guarantee("a", "4"));
  cluster.apply(work("b", "1", 20));
  expect(cluster.running).toEqual({ b: 6 });
  cluster.apply(work("a", "4"));
  expect(cluster.running).toEqual({ a: 1, b: 16 });
});

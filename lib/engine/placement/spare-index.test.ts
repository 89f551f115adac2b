import { expect, test } from "vitest";
import type { CommandInput } from "@/lib/model/commands";
import { parseCommand } from "@/lib/model/parse";
import { STRATEGIES } from "@/lib/model/settings";
import { runToEnd } from "@/lib/model/steps";
import { writeNode } from "../books/nodes";
import { decide, edit, placed, type Plan } from "../decide";
import { recordsOf, restoreState } from "../records";
import type { ClusterState } from "../state";
import { clusterWith, START } from "../testing/cluster";
import { limit, node, nodes, nodeState, remove, settings, work } from "../testing/commands";
import { Random } from "../testing/random";
import { placementsOf } from "../testing/snapshot";
import { Space } from "./space";
import { returnIndex, takeIndex } from "./spare-index";

const parsed = (batch: CommandInput[]) => batch.map((one) => parseCommand(one));

/** Decided on a copy of the records, which shares no index with the state. */
function decidedAfresh(state: ClusterState, batch: CommandInput[]) {
  const copy = runToEnd(restoreState(recordsOf(state)));
  return placementsOf(runToEnd(decide(copy, parsed(batch), START)).state);
}

test("the index is handed on, and held by one pass at a time", () => {
  const { state } = clusterWith(nodes(8, "4"));
  const draft = runToEnd(edit(state, [], START)).draft;
  const space = new Space(draft);
  const first = takeIndex(draft, space, "normalCeiling");
  returnIndex(draft, space, "normalCeiling", first);
  expect(takeIndex(state, space, "hardCeiling")).not.toBe(first);
  expect(takeIndex(state, space, "normalCeiling")).toBe(first);
  expect(takeIndex(state, space, "normalCeiling")).not.toBe(first);
});

test("a refused plan leaves no trace", () => {
  const cluster = clusterWith(nodes(8, "4"), settings({ quotaCountsPending: true }));
  cluster.apply(limit("a", "1"));
  expect(cluster.refusalOf(work("b", "4"), work("a", "2"))).toBeDefined();
  cluster.apply(work("c", "4"));
  expect(cluster.nodesOf("c")).toEqual(["n1"]);
});

test("a draft that is written to after its pass does not mislead the next", () => {
  const { state } = clusterWith(nodes(8, "4"));
  const edited = runToEnd(edit(state, parsed([work("a", "0")]), START)).draft;
  const draft = runToEnd(placed(edited, START, 0));
  writeNode(draft, { ...draft.nodes.get("n1")!.record, state: "cordoned" });
  const plan = runToEnd(decide(draft, parsed([work("b", "1")]), START));
  expect(plan.state.workloads.get("b")!.slots[0]!.node).toBe("n2");
});

test.each(STRATEGIES)("with %s, plans that fork, interleave or are given up agree", (strategy) => {
  const random = new Random(3);
  const size = (most: number) => `${random.between(1, most)}/${random.between(1, most)}`;
  const someNode = () => `n${random.between(1, 40)}`;
  const machines = Array.from({ length: 40 }, (_, at) => node(`n${at + 1}`, size(24)));
  const states = [clusterWith(settings({ strategy }), machines).state];
  const batchFor = (state: ClusterState, name: string): CommandInput[] => [
    ...random.weighted<CommandInput[]>([
      [[], 4],
      [[nodeState(someNode(), random.pick(["active", "active", "cordoned", "drained"]))], 4],
      [
        state.workloads
          .values()
          .slice(0, 2)
          .map(({ record }) => remove(record.name)),
        3,
      ],
      [[node(someNode(), size(24))], 1],
      [[node(name, {})], 1],
      [[settings({ metrics: { cpu: { buffer: random.pick([0, 0.25]) } } })], 1],
      [[settings({ strategy: random.pick(STRATEGIES) })], 1],
      // Long enough to yield while it holds the index.
      [[work("many", "0.01", 600, { name: `${name}-many` })], 1],
    ]),
    work(name, size(8), random.between(1, 4)),
  ];

  for (let round = 0; round < 60; round++) {
    const base = random.pick(states.slice(-3));
    let going = [1, 2, 3].map((at) => {
      const batch = batchFor(base, `w${round}-${at}`);
      return { batch, steps: decide(base, parsed(batch), START) };
    });
    while (going.length > 0) {
      const one = random.pick(going);
      const step = one.steps.next();
      if (step.done || random.chance(0.01)) going = going.filter((other) => other !== one);
      if (!step.done) continue;
      const { state }: Plan = step.value;
      expect(placementsOf(state)).toEqual(decidedAfresh(base, one.batch));
      states.push(state);
    }
  }
  expect(states.length).toBeGreaterThan(100);
});

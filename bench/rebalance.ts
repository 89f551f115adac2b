/** Rebalancing: how well it packs, and what it does for the large cluster. */
import type { ClusterState } from "@/lib/engine/state";
import type { CommandInput } from "@/lib/model/commands";
import { counted, formatNumber } from "@/lib/model/format";
import { GOALS, type Goal, type RebalanceReport, type Survey } from "@/lib/model/rebalancing";
import { resourceNoun } from "@/lib/model/resources";
import { runToEnd } from "@/lib/model/steps";
import { blankState, decideAndVerify, parseAll } from "./engine-runs";
import { commandsOf, largeCluster } from "./large-cluster";
import { atMost, type Measured, measure, ms, type Row, variant } from "./measure";
import { PACKING_INSTANCES, packingCommands } from "@/lib/engine/testing/vector-packing";

function after(state: ClusterState, inputs: readonly CommandInput[]): ClusterState {
  return runToEnd(decideAndVerify(state, parseAll(inputs))).state;
}

function timeRebalance(state: ClusterState, goal: Goal): Measured<RebalanceReport> {
  const run = measure(decideAndVerify(state, parseAll([{ type: "rebalance", goal }])));
  return { ...run, result: run.result.rebalancings[0]?.report as RebalanceReport };
}

function achievement({ goal, before, after, moves, stoppedBy }: RebalanceReport): string {
  const points = ({ resources }: Survey, at: number): string =>
    formatNumber(100 * (resources[at]?.deviation ?? 0), 1);
  const deviations = before.resources.map(
    ({ resource }, at) => `${resourceNoun(resource)} ${points(before, at)} to ${points(after, at)}`,
  );
  const gain =
    goal === "balance"
      ? `deviation in points of load: ${deviations.join(", ")}`
      : `${formatNumber(before.nodesInUse)} to ${counted(after.nodesInUse, "node")}`;
  return `${gain}; ${counted(moves, "move")}${stoppedBy ? ", cut short" : ""}`;
}

export function* rebalance(): Generator<Row> {
  for (const { name, published, optimum } of PACKING_INSTANCES) {
    const { result, cpuMs } = timeRebalance(
      after(blankState(), packingCommands(name)),
      "defragment",
    );
    yield {
      measure: `Defragment ${name} (optimum ${optimum})`,
      result: `${achievement(result)}, in ${ms(cpuMs)}`,
      target: counted(published, "node"),
      met: result.after.nodesInUse <= published,
    };
  }
  for (const contended of [false, true]) {
    const state = after(blankState(), commandsOf(largeCluster({ contended })));
    for (const goal of GOALS) {
      const { result, cpuMs, longestStepMs } = timeRebalance(state, goal);
      const row = atMost(`Rebalance ${variant(contended)}: ${goal}`, cpuMs, 5_000);
      yield { ...row, result: `${row.result}; ${achievement(result)}` };
      yield atMost("Longest step of that", longestStepMs, 50);
    }
  }
}

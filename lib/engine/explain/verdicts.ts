/** Every node's verdict on one task, and the eligible nodes in order of how near they come. */
import { amountOf } from "@/lib/model/amounts";
import { compareText } from "@/lib/model/order";
import type { TaskRecord } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import type { ClusterState, NodeBook } from "../state";
import type { Examiner, Verdict } from "./examiner";

interface Rank {
  readonly verdict: Verdict;
  readonly distance: number;
  readonly name: string;
}

export interface Examination {
  readonly state: ClusterState;
  readonly examiner: Examiner;
  /** Of every node. */
  readonly verdicts: readonly Verdict[];
  /** Of the eligible nodes, the one that comes nearest first. */
  readonly ranks: readonly Rank[];
}

function distanceOf({ failed, lacks }: Verdict, { spec }: TaskRecord): number {
  let distance = failed === undefined ? 0 : failed === "size" ? 1_000 : 0.001;
  for (const resource in lacks)
    distance += amountOf(lacks, resource) / amountOf(spec.requests, resource);
  return distance;
}

function changedNodes(before: ClusterState, after: ClusterState): Set<string> {
  const names = new Set(after.nodes.differencesFrom(before.nodes).map(({ key }) => key));
  for (const change of after.reservations.eachDifferenceFrom(before.reservations)) {
    for (const book of [change.before, change.after]) if (book) names.add(book.record.node);
  }
  return names;
}

/** The verdicts that still stand, and the nodes that are left to examine. */
function carriedOver(
  state: ClusterState,
  examiner: Examiner,
  earlier: Examination | undefined,
): { verdicts: Verdict[]; ranks: Rank[]; nodes: NodeBook[] } {
  if (!earlier?.examiner.agreesWith(examiner)) {
    return { verdicts: [], ranks: [], nodes: state.nodes.values() };
  }
  const names = [...changedNodes(earlier.state, state)];
  const stale = new Set(names.map((name) => earlier.state.nodes.get(name)));
  return {
    verdicts: earlier.verdicts.filter(({ node }) => !stale.has(node)),
    ranks: earlier.ranks.filter(({ verdict }) => !stale.has(verdict.node)),
    nodes: names.flatMap((name) => state.nodes.get(name) ?? []),
  };
}

/** `earlier` is of a state that differs little, and bears on speed alone. */
export function* examine(
  state: ClusterState,
  examiner: Examiner,
  earlier?: Examination,
): Steps<Examination> {
  const { task } = examiner;
  const { verdicts, ranks, nodes } = carriedOver(state, examiner, earlier);
  yield* pace(nodes, (node) => {
    const verdict = examiner.verdictOn(node);
    verdicts.push(verdict);
    if (verdict.seat)
      ranks.push({ verdict, distance: distanceOf(verdict, task), name: node.record.name });
  });
  ranks.sort((one, two) => one.distance - two.distance || compareText(one.name, two.name));
  yield;
  return { state, examiner, verdicts, ranks };
}

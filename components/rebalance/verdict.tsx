/** A plan in a sentence or two: what it achieves, or why nothing moves. */
import type { ReactNode } from "react";
import { counted, formatNumber, formatPercent, listed } from "@/lib/model/format";
import type { RebalanceReport, Survey } from "@/lib/model/rebalancing";
import { resourceNoun } from "@/lib/model/resources";
import type { Plan } from "./use-plan";

function troublesIn(overfullNodes: number, misplacedTasks: number): string {
  return listed([
    ...(overfullNodes > 0 ? [counted(overfullNodes, "overfull node")] : []),
    ...(misplacedTasks > 0 ? [counted(misplacedTasks, "misplaced task")] : []),
  ]);
}

/** Of the resource whose nodes come closest together. */
function evening(before: Survey, after: Survey): string | undefined {
  const [best] = before.resources
    .map((was, at) => ({ was, is: after.resources[at] ?? was }))
    .filter(({ was, is }) => is.deviation < was.deviation)
    .sort(
      (one, two) => one.is.deviation / one.was.deviation - two.is.deviation / two.was.deviation,
    );
  if (!best) return undefined;
  const noun = resourceNoun(best.was.resource);
  const [was, is] = [best.was, best.is].map(({ most }) => formatPercent(most.level));
  return best.was.unlimitedAs !== undefined ||
    best.is.most.level > best.was.most.level ||
    was === is
    ? `even out ${noun}`
    : `even out ${noun}, taking the highest load from ${was} to ${is}`;
}

function achievements({ goal, before, after }: RebalanceReport): string {
  const mended = troublesIn(
    before.overfullNodes - after.overfullNodes,
    before.misplacedTasks - after.misplacedTasks,
  );
  const freed = before.nodesInUse - after.nodesInUse;
  const gain =
    goal === "balance"
      ? evening(before, after)
      : freed > 0 &&
        `empty ${counted(freed, "node")}, so that the work runs on ${formatNumber(after.nodesInUse)} in place of ${formatNumber(before.nodesInUse)}`;
  const parts = [mended && `mend ${mended}`, gain].filter((part): part is string => Boolean(part));
  return parts.join(", and ") || "spread the tasks more evenly";
}

function whyNothing({ command, report }: Plan): string {
  const { goal, before, stoppedBy } = report;
  if (before.activeNodes === 0) return "The cluster has no nodes yet that are active.";
  if (before.nodesInUse === 0) return "No task runs that could go elsewhere.";
  if (stoppedBy === "maxMoves") return "Any gain would take more moves than are allowed.";
  if (before.resources.length === 0) return "No resource in use is chosen for this goal.";
  if (!command.force && !before.resources.some(({ crossed }) => crossed)) {
    return "No threshold is crossed.";
  }
  return goal === "balance"
    ? "No move that keeps every rule would make the load more even."
    : "No way was found to empty a node and keep every rule.";
}

export function Verdict({ plan }: { plan: Plan }): ReactNode {
  const { moves, after, stoppedBy } = plan.report;
  const left = troublesIn(after.overfullNodes, after.misplacedTasks);
  const started = plan.effects.started.reduce((sum, { count }) => sum + count, 0);
  return (
    <>
      {moves === 0 ? (
        <>
          <b>Nothing would move.</b> {whyNothing(plan)}
        </>
      ) : (
        <>
          <b>
            {counted(moves, "move")} would {achievements(plan.report)}.
          </b>
          {started > 0 && ` ${counted(started, "waiting task")} would then start.`}
          {stoppedBy === "maxMoves" && " More moves may do more."}
          {stoppedBy === "effort" && " The search stopped at its bound, so another may find more."}
        </>
      )}
      {left && ` That leaves ${left}${stoppedBy ? "" : ", for which no repair was found"}.`}
    </>
  );
}

/** The figures by which a cluster is compared before and after a rebalance. */
import { toPublic } from "@/lib/model/amounts";
import type { Goal, ResourceSurvey, Survey } from "@/lib/model/rebalancing";
import type { Steps } from "@/lib/model/steps";
import type { Board } from "./board";
import type { Metric } from "./metrics";
import type { Mover } from "./mover";
import { misplacedTasks, overfullNodes } from "./troubles";

const MOST_LEVELS = 200;

function surveyMetric(board: Board, metric: Metric, goal: Goal): ResourceSurvey[] {
  const { resource, nodes, settings, unlimitedAs } = metric;
  if (resource === undefined || nodes.length === 0) return [];
  const loadOn = (node: number): ResourceSurvey["most"] => ({
    node: board.nameOf(node),
    requested: toPublic(resource, metric.loadOn(node)),
    level: metric.levelOf(node),
  });
  const { most, least } = metric.extremesOf(nodes);
  const levels = Float64Array.from(nodes, (node) => metric.levelOf(node)).sort();
  const shown = Math.min(MOST_LEVELS, levels.length);
  const stride = (levels.length - 1) / Math.max(1, shown - 1);
  return [
    {
      resource,
      crossed: metric.isCrossed(goal),
      balancingThreshold: settings.balancingThreshold,
      activityThreshold: settings.activityThreshold,
      nodes: nodes.length,
      ...(unlimitedAs !== undefined && { unlimitedAs: toPublic(resource, unlimitedAs) }),
      most: loadOn(most),
      least: loadOn(least),
      deviation: Math.sqrt(metric.spread().variance),
      levels: Array.from({ length: shown }, (_, at) =>
        Number((levels.at(-1 - Math.round(at * stride)) as number).toPrecision(4)),
      ),
    },
  ];
}

export function* survey(
  { board, layouts }: Mover,
  suspects: Iterable<string>,
  metrics: readonly Metric[],
  goal: Goal,
): Steps<Survey> {
  const resources: ResourceSurvey[] = [];
  for (const metric of metrics) {
    resources.push(...surveyMetric(board, metric, goal));
    yield;
  }
  return {
    activeNodes: board.active.length,
    nodesInUse: board.active.filter((node) => board.tenants[node] !== 0).length,
    overfullNodes: overfullNodes(board).length,
    misplacedTasks: (yield* misplacedTasks(board, layouts, suspects)).length,
    resources,
  };
}

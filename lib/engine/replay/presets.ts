/** Two ready replays, each sized to the cluster by asking the engine how many of its tasks fit. */
import { type Amounts, amountOf, amountsFrom, publicAmounts } from "@/lib/model/amounts";
import { parseProposed } from "@/lib/model/parse";
import type { PolicyInput, Preset, StreamInput } from "@/lib/model/replay";
import { GOVERNED_RESOURCES, scaleOf } from "@/lib/model/resources";
import type { Steps } from "@/lib/model/steps";
import { decide } from "../decide";
import { isActive, nodeAccount, quotaInForce, unreservedRoom } from "../read";
import type { ClusterState } from "../state";

/** As a caller would write it, so that the page can put it in its form. */
export interface Scenario {
  readonly demand: StreamInput[];
  readonly policies: PolicyInput[];
}

type Change = NonNullable<PolicyInput["changes"]>[number];

/** Enough to tell either story. On a larger cluster the story takes a part of it. */
const MOST_AT_ONCE = 120;
/** Fewer than this, and smaller tasks tell it better. */
const LEAST_AT_ONCE = 24;
const MOST_HALVINGS = 10;

function times(size: Amounts, count: number): Record<string, number> {
  return publicAmounts(amountsFrom(Object.keys(size), (name) => amountOf(size, name) * count));
}

/** A quota that is set whatever the other roles have been promised. */
function quota(role: string, sides: Partial<Record<"guarantee" | "limit", Amounts>> = {}): Change {
  return { command: { type: "setQuota", role, ...sides, force: true } };
}

/** The usual size, halved until enough fit in the role, and how many then do, up to one past the most. */
function* sized(
  stage: ClusterState,
  role: string,
  usual: Readonly<Record<string, number>>,
  changes: readonly Change[],
  now: number,
): Steps<{ size: Amounts; fit: number }> {
  const nodes = stage.nodes.values().filter(isActive);
  const offered = GOVERNED_RESOURCES.filter((name) =>
    nodes.some((node) => unreservedRoom(nodeAccount(node, name)) > 0),
  );
  for (let halvings = 0; ; halvings++) {
    const size = amountsFrom(
      offered,
      (name) => (amountOf(usual, name) * scaleOf(name)) >> halvings,
    );
    const commands = [
      { type: "updateSettings", settings: { quotaCountsPending: false, autoRebalance: false } },
      ...changes.map(({ command }) => command),
      {
        type: "putWorkload",
        name: "probe",
        role,
        replicas: MOST_AT_ONCE + 1,
        requests: times(size, 1),
      },
    ];
    const { state } = yield* decide(stage, parseProposed(commands), now);
    const fit = state.workloads.get("probe")?.running ?? 0;
    if (fit >= LEAST_AT_ONCE || halvings === MOST_HALVINGS) return { size, fit: Math.max(1, fit) };
  }
}

/** Three tiers ask for equal parts of a fifth more than there is, for three hours. */
function* spark(stage: ClusterState, now: number): Steps<Scenario> {
  const [parent, high] = ["analytics", "analytics/high"];
  const tiers = ["analytics/low", "analytics/medium", high];
  const quoted = tiers.filter((role) => quotaInForce(stage.roles.get(role)?.record));
  const unquoted = quoted.map((role) => quota(role));
  const { size, fit } = yield* sized(stage, high, { cpu: 4, memory: 16_384 }, unquoted, now);
  const pool = Math.min(fit, MOST_AT_ONCE);
  const shared: Change[] = [
    ...tiers.map((role, at): Change => ({ command: { type: "setWeight", role, weight: at + 1 } })),
    ...(fit > pool ? [quota(parent, { limit: times(size, pool) })] : []),
    ...unquoted,
  ];
  const [minutes, minutesEach, load] = [180, 10, 1.2];
  const tasks = Math.ceil(pool / 9);
  const jobs = Math.ceil((load * pool * minutes) / (minutesEach * tasks * tiers.length));
  const guarantee = times(size, Math.ceil(0.6 * pool));
  return {
    demand: tiers.map((role) => ({
      role,
      jobs,
      tasks,
      requests: times(size, 1),
      over: `${minutes / 60}h`,
      duration: `${minutesEach}m`,
      variation: "uniform",
    })),
    policies: [
      { name: "Weights alone", changes: shared },
      { name: "Quota on high", changes: [...shared, quota(high, { guarantee })] },
    ],
  };
}

/** A burst every half hour, each of two and a half times what the first quota holds. */
function* jenkins(stage: ClusterState, now: number): Steps<Scenario> {
  const role = "ci/jenkins";
  const { size, fit } = yield* sized(stage, role, { cpu: 1, memory: 2_048 }, [quota(role)], now);
  const raised = Math.min(fit, MOST_AT_ONCE);
  const first = Math.ceil(raised / 3);
  const holding = (agents: number): Change =>
    quota(role, { guarantee: times(size, agents), limit: times(size, agents) });
  const bursts = 8;
  return {
    demand: [
      {
        role,
        jobs: bursts * Math.ceil(2.5 * first),
        tasks: 1,
        requests: times(size, 1),
        over: "4h",
        bursts,
        duration: "10m",
        variation: "uniform",
      },
    ],
    policies: [
      { name: "Fixed quota", changes: [holding(first)] },
      { name: "Quota raised", changes: [holding(first), { at: "1h", ...holding(raised) }] },
    ],
  };
}

/** `stage` holds none of the cluster's own work. */
export function scenarioOf(preset: Preset, stage: ClusterState, now: number): Steps<Scenario> {
  return { spark, jenkins }[preset](stage, now);
}

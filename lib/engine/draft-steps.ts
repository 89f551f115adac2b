/** A draft's intentions as commands, against the state that the steps before them leave. */
import { amountOf, isNothing } from "@/lib/model/amounts";
import type { CommandInput } from "@/lib/model/commands";
import type { DraftStep, ResolvedStep } from "@/lib/model/drafts";
import { counted, describeAmounts, formatAmount } from "@/lib/model/format";
import { compareText } from "@/lib/model/order";
import type { NodeRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { resourceNoun } from "@/lib/model/resources";
import { putNodeOf, setQuotaOf, withOwnLabels } from "@/lib/model/restate";
import { nodeNamed } from "./commands/edit";
import { propertyOf } from "./eligibility";
import { newNodeNames } from "./fixes/proposal";
import { quotaOf } from "./read";
import type { ClusterState } from "./state";

type StepOf<Kind> = Extract<DraftStep, { kind: Kind }>;

type Mutable = Record<"guarantee" | "limit", Record<string, number>>;

function moveQuota(
  state: ClusterState,
  { from, to, amounts, part, force }: StepOf<"moveQuota">,
): ResolvedStep {
  if (from === to) throw new Refusal("invalid", "Name two different roles.", { field: "to" });
  if (isNothing(amounts))
    throw new Refusal("invalid", "Give an amount to move.", { field: "amounts" });
  const [giver, taker] = [quotaOf(state, from), quotaOf(state, to)].map((quota) => ({
    ...quota,
    guarantee: { ...quota.guarantee },
    limit: { ...quota.limit },
  })) as [Mutable, Mutable];
  const sides = part === "both" ? (["guarantee", "limit"] as const) : [part];

  for (const [name, amount] of Object.entries(amounts)) {
    const held = sides.filter((side) => name in giver[side]);
    const last = held.at(-1);
    if (amount > (last ? amountOf(giver[last], name) : 0)) {
      const has = last ? `only ${formatAmount(name, amountOf(giver[last], name))} of` : "no";
      const message = `${from} has ${has} ${resourceNoun(name)} ${last ?? sides.join(" or ")} to give.`;
      throw new Refusal("no-room", message, { field: `amounts.${name}` });
    }
    for (const side of held) {
      const taken = Math.min(amount, amountOf(giver[side], name));
      giver[side][name] = amountOf(giver[side], name) - taken;
      // A role with no limit keeps none.
      if (side === "guarantee" || name in taker.limit)
        taker[side][name] = amountOf(taker[side], name) + taken;
    }
    if (part === "both" && amountOf(taker.guarantee, name) > (taker.limit[name] ?? Infinity)) {
      taker.limit[name] = amountOf(taker.guarantee, name);
    }
  }
  // A temporary quota takes its side of the move along when it lapses.
  const named = (role: string): string =>
    quotaOf(state, role).expiresAt === undefined
      ? role
      : `${role} (until its temporary quota ends)`;
  return {
    summary: `Move ${describeAmounts(amounts)} of ${part === "both" ? "quota" : part} from ${named(from)} to ${named(to)}`,
    commands: [setQuotaOf(from, giver), setQuotaOf(to, taker)].map((command) => ({
      ...command,
      force,
    })),
  };
}

function addNodes(state: ClusterState, { like, count }: StepOf<"addNodes">): ResolvedStep {
  const { record } = nodeNamed(state, like);
  return {
    summary: `Add ${counted(count, "node")} like ${like}`,
    commands: newNodeNames(state, count).flatMap((name) =>
      withOwnLabels(putNodeOf({ ...record, name, agentId: name }), state.cluster.nodeTypes),
    ),
  };
}

/** A fault domain takes those below it along. */
function hasValue(node: NodeRecord, by: string, value: string): boolean {
  const own = propertyOf(node, by);
  return (
    own === value ||
    (by === "FaultDomain" && own?.startsWith(`${value.replace(/\/$/, "")}/`) === true)
  );
}

function lose(state: ClusterState, { by, value }: StepOf<"lose">): ResolvedStep {
  const names = state.nodes
    .values()
    .flatMap(({ record }) => (hasValue(record, by, value) ? [record.name] : []));
  const what =
    by === "NodeName"
      ? `node ${value}`
      : by === "FaultDomain"
        ? `fault domain ${value}`
        : `${by} ${value}`;
  if (names.length === 0)
    throw new Refusal("not-found", `There is no ${what}.`, { field: "value" });
  return {
    summary: by === "NodeName" ? `Lose ${what}` : `Lose ${what}: ${counted(names.length, "node")}`,
    commands: names
      .sort(compareText)
      .map((node): CommandInput => ({ type: "setNodeState", node, state: "down" })),
  };
}

export function resolveStep(
  state: ClusterState,
  step: Exclude<DraftStep, { kind: "commands" }>,
): ResolvedStep {
  switch (step.kind) {
    case "moveQuota":
      return moveQuota(state, step);
    case "addNodes":
      return addNodes(state, step);
    case "lose":
      return lose(state, step);
  }
}

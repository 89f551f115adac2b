/** The commands that put back the records that one entry of the audit trail changed. */
import { nodeTypeOf } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import type { AuditEntry, Edit, EditKind } from "@/lib/model/audit";
import type { CommandInput, InputOf } from "@/lib/model/commands";
import { isSameData } from "@/lib/model/equal";
import { counted } from "@/lib/model/format";
import type { Parsed } from "@/lib/model/refusal";
import { type TypeLabels, withOwnLabels } from "@/lib/model/restate";
import {
  publicNode,
  publicNodeType,
  publicReservation,
  publicRole,
  publicWorkload,
} from "./records";

type Node = ReturnType<typeof publicNode>;
type Role = ReturnType<typeof publicRole>;
type Reservation = ReturnType<typeof publicReservation>;

export function titleOf({ kind, key }: Pick<Edit, "kind" | "key">): string {
  return kind === "settings"
    ? "the settings"
    : `${kind === "nodeType" ? "node type" : kind} ${key}`;
}

function presentForm(state: ClusterState, kind: EditKind, key: string): object | undefined {
  const publish = <Value>(
    record: Value | undefined,
    as: (record: Value) => object,
  ): object | undefined => record && as(record);
  switch (kind) {
    case "settings":
      return state.cluster.settings;
    case "nodeType":
      return publish(nodeTypeOf(state, key), publicNodeType);
    case "node":
      return publish(state.nodes.get(key)?.record, publicNode);
    case "role":
      return publish(state.roles.get(key)?.record, publicRole);
    case "reservation":
      return publish(state.reservations.get(key)?.record, publicReservation);
    case "workload":
      return publish(state.workloads.get(key)?.record, publicWorkload);
  }
}

function obstacleIn(state: ClusterState, edit: Edit, now: number): string | undefined {
  const present = presentForm(state, edit.kind, edit.key) ?? null;
  // A role has a record only while something is set for it.
  const fate = present || edit.kind === "role" ? "changed" : "been removed";
  if (!isSameData(present, edit.after)) return `${titleOf(edit)} has ${fate} since`;
  if (edit.kind === "workload" && state.workloads.get(edit.key)?.record.traits?.bound)
    return `the tasks of ${titleOf(edit)} belong to their nodes, which no command can restore`;
  const [before, after] = [edit.before, edit.after] as (Partial<Role & Reservation> | null)[];
  if (before?.refines ?? after?.refines)
    return `${titleOf(edit)} refines another, so reserve or release it by hand`;
  const expiry = before?.expiresAt ?? before?.quotas?.at(-1)?.expiresAt;
  return expiry && Date.parse(expiry) <= now
    ? `what ${titleOf(edit)} was before has expired`
    : undefined;
}

function restoreNode(
  key: string,
  { state, ...fields }: Node,
  after: Node | null,
  types: readonly TypeLabels[],
): object[] {
  const { state: present = "active", ...others } = after ?? {};
  const put = { type: "putNode", ...fields } as InputOf<"putNode">;
  return [
    ...(isSameData(fields, others) ? [] : withOwnLabels(put, types)),
    ...(state === present ? [] : [{ type: "setNodeState", node: key, state }]),
  ];
}

function restoreRole(role: string, before: Role | null, after: Role | null): object[] {
  const quotas = before?.quotas ?? [];
  const isLasting = quotas.length > 0 && quotas[0]?.expiresAt === undefined;
  const stack = isSameData(quotas, after?.quotas ?? [])
    ? []
    : [...(isLasting ? [] : [{}]), ...quotas];
  return [
    ...(before?.weight === after?.weight
      ? []
      : [{ type: "setWeight", role, weight: before?.weight ?? null }]),
    ...(isSameData(before?.rules ?? null, after?.rules ?? null)
      ? []
      : [{ type: "setRequestRules", role, ...before?.rules }]),
    ...stack.map((quota) => ({ type: "setQuota", role, ...quota })),
  ];
}

function restoreReservation(id: string, before: Reservation, after: Reservation | null): object {
  if (!after) return { type: "reserve", ...before };
  const {
    role,
    resources,
    ports,
    labels,
    principal = null,
    note = null,
    expiresAt = null,
  } = before;
  return {
    type: "updateReservation",
    id,
    role,
    resources,
    ports,
    labels,
    principal,
    note,
    expiresAt,
  };
}

/** What frees room comes before what takes it, and what is referred to before what refers to it. */
function commandsFor({ cluster }: ClusterState, edits: readonly Edit[]): object[] {
  const restored = (kind: EditKind): Edit[] =>
    edits.filter((edit) => edit.kind === kind && edit.before);
  const created = (kind: EditKind): Edit[] =>
    edits.filter((edit) => edit.kind === kind && !edit.before);
  // The first of a name counts, and those restored are back before their nodes are.
  const types = [
    ...restored("nodeType").map(({ before }) => before as TypeLabels),
    ...cluster.nodeTypes,
  ];
  return [
    ...restored("settings").map(({ before }) => ({ type: "updateSettings", settings: before })),
    ...restored("nodeType").map(({ before }) => ({ type: "putNodeType", ...before })),
    ...created("workload").map(({ key }) => ({ type: "removeWorkload", workload: key })),
    ...created("node").map(({ key }) => ({ type: "removeNode", node: key })),
    ...created("reservation")
      .filter(
        ({ after }) => !created("node").some(({ key }) => key === (after as Reservation).node),
      )
      .map(({ key }) => ({ type: "unreserve", id: key })),
    ...restored("node").flatMap(({ key, before, after }) =>
      restoreNode(key, before as Node, after as Node | null, types),
    ),
    ...restored("workload").map(({ before }) => ({ type: "putWorkload", ...before })),
    ...restored("reservation").map(({ key, before, after }) =>
      restoreReservation(key, before as Reservation, after as Reservation | null),
    ),
    ...edits.flatMap(({ kind, key, before, after }) =>
      kind === "role" ? restoreRole(key, before as Role | null, after as Role | null) : [],
    ),
    ...created("nodeType").map(({ key }) => ({ type: "removeNodeType", nodeType: key })),
  ];
}

/** Removing a node would take along what has been reserved on it since. */
function laterReservation(state: ClusterState, edits: readonly Edit[]): string | undefined {
  const own = new Set(edits.flatMap(({ kind, key }) => (kind === "reservation" ? [key] : [])));
  for (const { kind, key, before } of edits) {
    if (kind !== "node" || before) continue;
    const later = state.nodes.get(key)?.reservations.find((id) => !own.has(id));
    if (later) return `reservation ${later} has been made on node ${key} since`;
  }
  return undefined;
}

/** The problem completes "This cannot be undone: …". The engine may still refuse the commands, as it may any. */
export function undoOf(
  state: ClusterState,
  { revision, detail, isPart }: AuditEntry,
  now: number,
): Parsed<CommandInput[]> {
  const { edits, editCount } = detail;
  const no = (problem: string): Parsed<CommandInput[]> => ({ ok: false, problem });
  if (state.cluster.mode === "observed") return no("the cluster is observed");
  if (isPart) return no("it reaches beyond your grant");
  if (revision === 1) return no("it made the cluster");
  if (editCount === 0) return no("it changed no record, and tasks do not go back to their nodes");
  if (edits.length < editCount)
    return no(`it changed ${counted(editCount, "record")}, more than the trail keeps`);
  const obstacle =
    edits.map((edit) => obstacleIn(state, edit, now)).find(Boolean) ??
    laterReservation(state, edits);
  return obstacle ? no(obstacle) : { ok: true, value: commandsFor(state, edits) as CommandInput[] };
}

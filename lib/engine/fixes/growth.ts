/** How a proposal grows until the task can start: by what is still in its way, or by what others take first. */
import {
  addAmounts,
  amountOf,
  type Amounts,
  amountsFrom,
  publicAmounts,
  resourcesIn,
  withoutZeros,
} from "@/lib/model/amounts";
import { describeHolding, holdsNothing } from "@/lib/model/holdings";
import { LIMITS } from "@/lib/model/limits";
import { subtractPorts } from "@/lib/model/ports";
import { DEFAULT_ROLE, ROOT_ROLE } from "@/lib/model/role-path";
import { chargesOf } from "../charges";
import { mayStartOn } from "../eligibility";
import type { Diagnosis } from "../explain/diagnosis";
import { drawnIn } from "../placement/fit";
import {
  clusterAccount,
  clusterFree,
  consumed,
  lineageBooks,
  nodeAccount,
  nodeFree,
  quotaOf,
  reservationsOn,
  roleAccount,
} from "../read";
import type { ClusterState, NodeBook } from "../state";
import { newNodeName, type NewNode, type Proposal, withQuota } from "./proposal";

/** Just large enough for the task. Undefined if a node like any of the present ones would not do. */
export function nodeFor({
  examiner: { task },
  eligible,
  verdicts,
}: Diagnosis): NewNode | undefined {
  const { spec, pinnedTo } = task;
  if (pinnedTo !== null) return undefined;
  const hasRules =
    spec.constraint !== undefined || spec.apart === "domains" || spec.spread !== undefined;
  const like = (eligible[0] ?? verdicts.find(({ node }) => mayStartOn(spec, node.record)))?.node
    .record;
  if (spec.constraint !== undefined && !like) return undefined;
  return {
    like: hasRules ? like : undefined,
    ports: spec.ports,
    size: withoutZeros(spec.requests),
  };
}

/** Adds what the diagnosis of the proposal's state still finds in the way. Undefined at a dead end. */
export function grown(proposal: Proposal, diagnosis: Diagnosis): Proposal | undefined {
  const { state, seat, breaches } = diagnosis;
  if (!seat) {
    const node = proposal.node ? undefined : nodeFor(diagnosis);
    return node && { ...proposal, node };
  }
  let next = proposal;
  for (const { role, resource, short } of breaches) {
    if (role !== ROOT_ROLE) {
      const [now, planned] = [quotaOf(state, role), next.quotas.get(role) ?? quotaOf(state, role)];
      const limit = Math.max(
        amountOf(planned.limit, resource),
        amountOf(now.limit, resource) + short,
      );
      next = withQuota(next, role, { ...planned, limit: { ...planned.limit, [resource]: limit } });
      continue;
    }
    const node = next.node ?? nodeFor(diagnosis) ?? { like: undefined, ports: [], size: {} };
    const size = Math.max(
      amountOf(node.size, resource),
      amountOf(proposal.node?.size ?? {}, resource) + short,
    );
    next = { ...next, node: { ...node, size: { ...node.size, [resource]: size } } };
  }
  return next;
}

/** Keeps the room that the proposal makes from other roles. The diagnosis is of a task that can start. */
export function claimed(
  proposal: Proposal,
  { state, seat, examiner }: Diagnosis,
): Proposal | undefined {
  const { spec } = examiner.task;
  if (!seat || spec.role === DEFAULT_ROLE || spec.acceptedRoles?.includes(spec.role) === false)
    return undefined;
  const charges = chargesOf(spec, seat.guest);
  const resources = Object.fromEntries(
    charges.map(({ resource, request }) => [resource, request - drawnIn(seat.draws, resource)]),
  );
  const ports = reservationsOn(state, seat.node).reduce(
    (rest, { record }) => subtractPorts(rest, record.ports),
    spec.ports,
  );
  if (holdsNothing({ resources, ports })) return undefined;
  const { name: node } = seat.node.record;
  const claim = {
    summary: `reserve ${describeHolding({ resources, ports })} on ${node} for ${spec.role}, so that other roles do not take it first`,
    commands: [
      {
        type: "reserve" as const,
        node,
        role: spec.role,
        resources: publicAmounts(resources),
        ports: [...ports],
      },
    ],
  };
  return { ...proposal, claim };
}

/** With no limit on the role's path, and with `node` large enough for all that waits or is owed. */
export function boundless(
  state: ClusterState,
  proposal: Proposal,
  role: string,
  node: NewNode | undefined,
): Proposal {
  let next = proposal;
  for (const { path } of lineageBooks(state, role)) {
    const quota = next.quotas.get(path) ?? quotaOf(state, path);
    if (resourcesIn(quota.limit).length > 0) next = withQuota(next, path, { ...quota, limit: {} });
  }
  const resources = [
    ...(state.roles.get(ROOT_ROLE)?.accounts.keys() ?? []),
    ...resourcesIn(node?.size ?? {}),
  ];
  const size = amountsFrom(resources, (resource) => {
    const { waiting, requested, owedToChildren } = clusterAccount(state, resource);
    // With what runs, as a changed workload's tasks all start again.
    const all = waiting + requested + owedToChildren + amountOf(node?.size ?? {}, resource);
    return Math.min(all, LIMITS.amount / 2) || undefined;
  });
  return { ...next, node: node && { ...node, size } };
}

function sizeUsed(after: ClusterState, node: NodeBook, least: Amounts): Amounts {
  return amountsFrom([...node.accounts.keys()], (resource) => {
    const { requested } = nodeAccount(node, resource);
    const elsewhere = clusterFree(after, resource) - nodeFree(node, resource);
    const unbacked = Math.max(0, clusterAccount(after, resource).owedToChildren - elsewhere);
    return requested + (requested > 0 || resource in least ? unbacked : 0) || undefined;
  });
}

/** The proposal, with as much as its boundless form had used by the state `after`. */
export function refitted(
  state: ClusterState,
  proposal: Proposal,
  role: string,
  node: NewNode | undefined,
  after: ClusterState,
): Proposal {
  let next: Proposal = { ...proposal, node: undefined, coversAhead: true };
  for (const { path } of lineageBooks(state, role)) {
    const quota = next.quotas.get(path) ?? quotaOf(state, path);
    const old = quotaOf(state, path).limit;
    const limit = amountsFrom(resourcesIn(old), (resource) => {
      const account = roleAccount(after.roles.get(path), resource);
      const hasRisen = consumed(account) > consumed(roleAccount(state.roles.get(path), resource));
      return Math.max(
        amountOf(quota.limit, resource),
        hasRisen ? consumed(account) + account.owedToChildren : 0,
      );
    });
    if (resourcesIn(addAmounts(limit, old, -1)).length > 0)
      next = withQuota(next, path, { ...quota, limit });
  }
  const added = node && after.nodes.get(newNodeName(state));
  const size = added && sizeUsed(after, added, node.size);
  const isNeeded = size && (added.tasks.size > 0 || resourcesIn(size).length > 0);
  return isNeeded ? { ...next, node: { ...node, size } } : next;
}

/** Fixes that release room which is held idle, or reserve it for work that takes no other. */
import { amountOf, isNothing, publicAmounts } from "@/lib/model/amounts";
import { commonHolding, describeHolding, holdingBeyond, holdsNothing } from "@/lib/model/holdings";
import { compareText } from "@/lib/model/order";
import { NO_PORTS } from "@/lib/model/ports";
import type { Holding } from "@/lib/model/records";
import { isWithin } from "@/lib/model/role-path";
import type { Diagnosis } from "../explain/diagnosis";
import type { Verdict } from "../explain/examiner";
import { reservationsInTheWay } from "../explain/misses";
import { nodeFree } from "../read";
import { idleHolding } from "../stacks";
import type { ClusterState, NodeBook, ReservationBook } from "../state";
import { NO_PROPOSAL, type Proposal, proposing, type Step } from "./proposal";

const NODES_TRIED = 2;
const MOST_RELEASED = 4;

/** Of each in turn, only what is still wanted. None if they have too little that can be released. */
function releasing(
  state: ClusterState,
  reservations: readonly ReservationBook[],
  lacking: Holding,
): Proposal[] {
  let wanted = lacking;
  const steps: Step[] = [];
  for (const one of reservations) {
    if (holdsNothing(wanted) || steps.length === MOST_RELEASED) break;
    const { id, node, role, kind, refines = [] } = one.record;
    const part = commonHolding(wanted, idleHolding(one, state.nodes.get(node) as NodeBook));
    if ((refines[0]?.kind ?? kind) === "static" || holdsNothing(part)) continue;
    wanted = holdingBeyond(wanted, part);
    const [resources, ports] = [publicAmounts(part.resources), [...part.ports]];
    const levels = refines.length > 0 ? refines.length + 1 : undefined;
    steps.push({
      summary: `release ${describeHolding(part)} of reservation ${id}`,
      cost:
        ports.length > 0
          ? `${role} no longer has ${describeHolding(part)} reserved on ${node}.`
          : `${role} has ${describeHolding(part)} less reserved on ${node}.`,
      commands: [{ type: "unreserve", id, resources, ports, levels }],
    });
  }
  return steps.length > 0 && isNothing(wanted.resources) ? [{ ...NO_PROPOSAL, steps }] : [];
}

export function releases({ state, examiner: { task }, reserved }: Diagnosis): Proposal[] {
  const proposals: Proposal[] = [];
  for (const verdict of reserved) {
    const lacking = { resources: verdict.lacks, ports: task.spec.ports };
    proposals.push(...releasing(state, reservationsInTheWay(state, task, verdict), lacking));
    if (proposals.length === NODES_TRIED) break;
  }
  return proposals;
}

/** An idle reservation counts against a limit, wherever it is. */
export function releasesUnderLimits({ state, seat, breaches }: Diagnosis): Proposal[] {
  const limits = breaches.filter(({ obstacle }) => obstacle === "limit");
  if (!seat || limits.length === 0) return [];
  const resources: Record<string, number> = {};
  for (const { resource, short } of limits)
    resources[resource] = Math.max(short, amountOf(resources, resource));
  const counted = state.reservations
    .values()
    .filter(
      ({ record }) =>
        limits.every(({ role }) => isWithin(record.role, role)) &&
        !seat.draws.some(({ reservation }) => reservation === record.id),
    )
    .sort((one, two) => compareText(one.record.id, two.record.id));
  return releasing(state, counted, { resources, ports: NO_PORTS });
}

/** For a task that accepts only reservations: what it lacks, on the nearest node that has it free. */
export function reservings({ examiner, seat, eligible, verdicts }: Diagnosis): Proposal[] {
  const { spec } = examiner.task;
  const role = spec.acceptedRoles?.findLast((pool) => isWithin(spec.role, pool));
  if (seat || examiner.takesUnreserved || role === undefined) return [];
  const lackOn = (verdict: Verdict): Holding =>
    verdict.seat
      ? { resources: verdict.lacks, ports: NO_PORTS }
      : { resources: spec.requests, ports: spec.ports };
  const bare = verdicts
    .filter(({ failed }) => failed === "pool")
    .sort((one, two) => compareText(one.node.record.name, two.node.record.name));
  const found = [...eligible, ...bare].find(
    (verdict) =>
      !holdsNothing(lackOn(verdict)) &&
      Object.entries(lackOn(verdict).resources).every(
        ([resource, amount]) => nodeFree(verdict.node, resource) >= amount,
      ),
  );
  if (!found) return [];
  const [lack, node] = [lackOn(found), found.node.record.name];
  const [resources, ports] = [publicAmounts(lack.resources), [...lack.ports]];
  return [
    proposing({
      summary: `reserve ${describeHolding(lack)} on ${node} for ${role}`,
      cost: `Roles outside ${role} lose the use of ${describeHolding(lack)} on ${node}.`,
      commands: [{ type: "reserve", node, role, resources, ports }],
    }),
  ];
}

/**
 * Audits a plan before it is stored. It adds up again from task records the nodes that it touches
 * and the roles that it bears on, and on purpose shares no arithmetic with the books or placement.
 */
import type { Steps } from "@/lib/model/steps";
import type { Plan } from "../decide";
import { verifyMoves } from "./moves";
import { verifyNodes } from "./nodes";
import { verifyRoles } from "./roles";

/** What is wrong with the plan. Anything at all is a bug of ours, and the plan must not be stored. */
export function* verify(plan: Plan): Steps<string[]> {
  const faults: string[] = [];
  for (const rebalancing of plan.rebalancings) yield* verifyMoves(rebalancing, faults);
  yield* verifyNodes(plan, faults);
  yield* verifyRoles(plan, faults);
  return faults;
}

/**
 * Audits a plan before it is stored. It adds up the touched nodes and roles again from their task
 * records, and on purpose shares no arithmetic with the books or the placement filters.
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

/** An operator's look at a cluster as the lead of one role has it. */
import type { Caller, LeadView } from "@/lib/model/grants";
import { accessTo } from "./access";

/**
 * The same person, with that lead's one grant in place of all their own. Anyone but an operator of
 * the cluster stays as they are, since for them the grant could be a gain.
 */
export function narrowedTo(caller: Caller, view: LeadView | undefined): Caller {
  if (!view || !accessTo(caller, view.cluster).isOperator) return caller;
  return { ...caller, admin: false, grants: [{ ...view, level: "lead" }], view };
}

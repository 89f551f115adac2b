/** The checks that ruled nodes out, in their order, each with how many nodes it left. */
import { resourcesIn } from "@/lib/model/amounts";
import { describeAmount } from "@/lib/model/format";
import { describePorts } from "@/lib/model/ports";
import type { TaskRecord } from "@/lib/model/records";
import type { Diagnosis } from "./diagnosis";
import { type Check, RULES, type Verdict } from "./examiner";

export interface Sieve {
  readonly check: Check | "all" | "quota";
  /** Completes "nodes that …". */
  readonly label: string;
  readonly left: number;
}

function labelOf(check: Exclude<Check, "room">, { spec, pinnedTo }: TaskRecord): string {
  return {
    state: "are active",
    pinned: `are ${pinnedTo}, the node that this task is for`,
    constraint: `meet ${spec.constraint}`,
    taint: "are free of taints that bar it",
    pool: `have a reservation for ${spec.acceptedRoles?.join(" or ")}`,
    ports: `offer ${describePorts(spec.ports)}`,
    apart: "are far enough from its other replicas",
    size: "would be large enough if empty",
    "port-taken": `have ${describePorts(spec.ports)} free`,
  }[check];
}

const SINGULAR: Record<string, string> = { are: "is", have: "has", meet: "meets", offer: "offers" };

/** A label as it is said of one node. */
export function ofOneNode(label: string): string {
  return label.replace(/^\w+/, (verb) => SINGULAR[verb] ?? verb);
}

export function funnelOf({ examiner: { task }, verdicts, causes }: Diagnosis): Sieve[] {
  const funnel: Sieve[] = [{ check: "all", label: "are in the cluster", left: verdicts.length }];
  let left = verdicts;
  const sift = (
    check: Sieve["check"],
    label: string,
    fails: (verdict: Verdict) => boolean,
  ): void => {
    const passed = left.filter((verdict) => !fails(verdict));
    if (passed.length < left.length) funnel.push({ check, label, left: passed.length });
    left = passed;
  };
  for (const check of [...RULES, "size"] as const) {
    sift(check, labelOf(check, task), ({ failed }) => failed === check);
  }
  for (const resource of resourcesIn(task.spec.requests)) {
    const amount = describeAmount(resource, task.spec.requests[resource] ?? 0);
    sift("room", `have ${amount} free for it`, ({ lacks }) => resource in lacks);
  }
  sift("port-taken", labelOf("port-taken", task), ({ failed }) => failed === "port-taken");
  sift("quota", "are open to it under quota", () => causes.length > 0);
  return funnel;
}

/** Why an edit starts, stops and moves nothing. */
import { counted, listed } from "@/lib/model/format";
import { compareText } from "@/lib/model/order";
import { resourceNoun } from "@/lib/model/resources";
import { parentOf } from "@/lib/model/role-path";
import type { Sight } from "@/lib/model/sight";
import type { Steps } from "@/lib/model/steps";
import type { Plan } from "../decide";
import {
  firstPending,
  namedRoles,
  resourceNames,
  roleAccount,
  taskCounts,
  weightOf,
  workloadsWithin,
} from "../read";
import type { ClusterState } from "../state";
import { diagnose } from "./diagnosis";
import { reasonsOf } from "./reasons";

/** The first reason that one of the workload's tasks waits. */
export function* reasonToWait(
  state: ClusterState,
  workload: string,
  sight: Sight,
): Steps<string | undefined> {
  const task = firstPending(state.workloads.get(workload));
  return task && reasonsOf(yield* diagnose(state, task), sight)[0]?.message;
}

function afterWeight(state: ClusterState, path: string): string {
  const rivals = namedRoles(state).filter((role) => parentOf(role.path) === parentOf(path));
  const parent = state.roles.get(parentOf(path));
  if (!parent?.workloads.size && rivals.every((role) => role.path === path)) {
    return `A weight counts only among siblings, and ${path} has none.`;
  }
  const wanted = resourceNames(state).filter((name) => roleAccount(parent, name).waiting > 0);
  if (wanted.length === 0) {
    const used = resourceNames(state).filter(
      (name) => name === "cpu" || roleAccount(parent, name).requested > 0,
    );
    return `Nobody is competing for ${listed(used.map(resourceNoun), "or")}: no work of ${path} or its siblings is waiting.`;
  }
  return "Nothing is evicted for a weight, so the shares move as tasks end and waiting work takes their room.";
}

function* afterQuota(state: ClusterState, path: string, sight: Sight): Steps<string> {
  const [workload] = workloadsWithin(state, path)
    .filter(({ pending }) => pending > 0)
    .map(({ record }) => record.name)
    .sort(compareText);
  if (workload === undefined)
    return `No work of ${path} is waiting, and nothing is evicted for a quota.`;
  return `${workload} would still wait. ${(yield* reasonToWait(state, workload, sight)) ?? ""}`.trim();
}

export function* whyStill({ base, state, changes }: Plan, sight: Sight): Steps<string> {
  const [path] = [...changes.roles.put.map((role) => role.path), ...changes.roles.remove].sort(
    compareText,
  );
  if (path !== undefined) {
    const [before, after] = [base, state]
      .map((one) => one.roles.get(path))
      .map((role) => (role ? weightOf(role) : 1));
    if (base.roles.get(path)?.record?.rules !== state.roles.get(path)?.record?.rules) {
      return "The rules hold for new and changed work, and stop nothing that runs.";
    }
    return before === after ? yield* afterQuota(state, path, sight) : afterWeight(state, path);
  }
  const waiting = changes.workloads.put.find(({ name }) => state.workloads.get(name)?.pending);
  if (waiting)
    return `${waiting.name} would wait. ${(yield* reasonToWait(state, waiting.name, sight)) ?? ""}`.trim();
  const { pending } = taskCounts(state);
  return pending === 0
    ? "No work is waiting, and nothing that runs has to leave its node."
    : `It makes no room for the ${counted(pending, "waiting task")}, and nothing that runs has to leave its node.`;
}

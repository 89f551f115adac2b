/** The engine's fixes, with whom they cost, as far as they lie within a sight. */
import { type Access, mayDivide } from "@/lib/access/access";
import { authorizeCommands } from "@/lib/access/commands";
import { authorizePlan } from "@/lib/access/enlargement";
import type { Plan } from "@/lib/engine/decide";
import type { Diagnosis } from "@/lib/engine/explain/diagnosis";
import { type Fix, fixesFor } from "@/lib/engine/fixes/search";
import { quotaOf } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { amountsFrom, type PublicAmounts, publicAmounts, resourcesIn } from "@/lib/model/amounts";
import { type Effect, tasksIn } from "@/lib/model/audit";
import type { Command } from "@/lib/model/commands";
import { counted, listed } from "@/lib/model/format";
import { parseProposed } from "@/lib/model/parse";
import { covers, isWhole, type Sight } from "@/lib/model/sight";
import { type Steps, unlessRefused } from "@/lib/model/steps";
import { effectsSeen } from "../seen";

const NAMED = 5;

export interface FixItem extends Omit<Fix, "costs"> {
  readonly costs: string[];
}

export interface RequestItem extends Pick<Fix, "summary" | "starts"> {
  readonly role: string;
  readonly limit: PublicAmounts;
}

function tasksOfWorkloads(effects: readonly Effect[]): string {
  const named = effects.slice(0, NAMED).map(({ workload, role }) => `${workload} (${role})`);
  const more = effects.length > NAMED ? [counted(effects.length - NAMED, "other workload")] : [];
  return `${counted(tasksIn(effects), "task")} of ${listed([...named, ...more])}`;
}

function fixItem(fix: Fix, workload: string, sight: Sight): FixItem {
  const effects = effectsSeen(fix.effects, sight);
  const own = tasksIn(effects.stopped.filter((one) => one.workload === workload));
  const others = effects.stopped.filter((one) => one.workload !== workload);
  const costs = [
    ...fix.costs,
    ...(own > 0 ? [`It restarts ${counted(own, "running task")} of ${workload}.`] : []),
    ...(others.length > 0 ? [`It stops ${tasksOfWorkloads(others)}.`] : []),
    ...(effects.moved.length > 0 ? [`It moves ${tasksOfWorkloads(effects.moved)}.`] : []),
  ];
  return { ...fix, effects, costs };
}

/** If all that the commands do is raise limits of a granted role itself: those limits. */
function askable(
  lead: Access,
  state: ClusterState,
  commands: readonly Command[],
): Pick<RequestItem, "role" | "limit"> | undefined {
  const [only, ...rest] = commands;
  if (only?.type !== "setQuota" || rest.length > 0) return undefined;
  const { role, limit = {} } = only;
  if (!covers(lead.leads, role) || mayDivide(lead, role)) return undefined;
  const old = quotaOf(state, role).limit;
  const raised = amountsFrom(resourcesIn(limit), (name) =>
    limit[name] === old[name] ? undefined : limit[name],
  );
  return resourcesIn(raised).length > 0 ? { role, limit: publicAmounts(raised) } : undefined;
}

/** Within a subtree, only what its lead could do or ask for. Any other fix might name another team. */
export function* fixesSeen(
  diagnosis: Diagnosis,
  now: number,
  sight: Sight,
  asker?: Access,
): Steps<{ fixes: FixItem[]; requests: RequestItem[] }> {
  const { state, examiner } = diagnosis;
  // Someone who only views the workload gets the fixes of whoever has charge of all that they see.
  const lead: Access =
    asker && covers(asker.leads, examiner.task.spec.role)
      ? asker
      : { isAdmin: false, isOperator: isWhole(sight), sight, leads: sight };
  function* isWanted(commands: readonly Command[], plan: Plan): Steps<boolean> {
    function* isAllowed(): Steps<boolean> {
      yield* authorizeCommands(lead, state, commands);
      yield* authorizePlan(lead, plan);
      return true;
    }
    return (
      askable(lead, state, commands) !== undefined || ((yield* unlessRefused(isAllowed)) ?? false)
    );
  }
  const [fixes, requests]: [FixItem[], RequestItem[]] = [[], []];
  for (const fix of yield* fixesFor(diagnosis, now, isWanted)) {
    const asked = askable(lead, state, parseProposed(fix.commands));
    if (asked) requests.push({ summary: fix.summary, starts: fix.starts, ...asked });
    else fixes.push(fixItem(fix, examiner.task.workload, sight));
  }
  return { fixes, requests };
}

/** A lead divides what a role has, and can never enlarge it. These judge a plan for that. */
import { writeRole } from "@/lib/engine/books/roles";
import type { Plan } from "@/lib/engine/decide";
import { lapseDue } from "@/lib/engine/expiry";
import { guaranteedToChildren } from "@/lib/engine/guarantees";
import { clusterFree, countedAgainstLimit, resourceNames, roleAccount } from "@/lib/engine/read";
import { type ClusterState, fork } from "@/lib/engine/state";
import { contrast, describeAmount, formatAmount } from "@/lib/model/format";
import { holdingBeyond, holdsNothing } from "@/lib/model/holdings";
import { Refusal } from "@/lib/model/refusal";
import { resourceNoun } from "@/lib/model/resources";
import { lineageOf, ROOT_ROLE } from "@/lib/model/role-path";
import { covers, isWhole, type Sight } from "@/lib/model/sight";
import { pace, type Steps } from "@/lib/model/steps";
import type { Access } from "./access";

/** Of the cluster or under the role's limit: all the room, and what is not owed to a guarantee. */
function slacksAt(state: ClusterState, role: string, resource: string): [number, number] {
  const account = roleAccount(state.roles.get(role), resource);
  const room =
    role === ROOT_ROLE
      ? clusterFree(state, resource)
      : account.limit - countedAgainstLimit(state, account);
  return [room, room - account.owedToChildren];
}

function* requireSlacksKept(
  was: ClusterState,
  is: ClusterState,
  roles: readonly string[],
  subject: string,
): Steps<void> {
  const resources = resourceNames(is);
  yield* pace(new Set(roles.flatMap((role) => lineageOf(role).reverse())), (role) => {
    for (const resource of resources) {
      const [before, after] = [slacksAt(was, role, resource), slacksAt(is, role, resource)];
      const broken = ([0, 1] as const).find((at) => after[at] < Math.min(0, before[at]));
      if (broken === undefined) continue;
      const over = describeAmount(resource, Math.min(0, before[broken]) - after[broken]);
      const message =
        broken === 0
          ? `${subject} would take ${role} ${over} past its limit. A reservation counts against it, used or not.`
          : `${subject} would take ${over} that is held for guarantees${role === ROOT_ROLE ? "" : ` below ${role}`}.`;
      throw new Refusal("quota-limit", message, { field: `resources.${resource}` });
    }
  });
}

/** A lead's reservation may take only what a task of its role could. To last longer is to take anew, when it would have lapsed. */
function* requireReservable({ base, edited }: Plan): Steps<void> {
  const growing: string[] = [];
  const prolonged = new Map<number, string[]>();
  for (const { before, after } of edited.reservations.differencesFrom(base.reservations)) {
    const [old, record] = [before?.record, after?.record];
    if (!record) continue;
    if (old?.role !== record.role || !holdsNothing(holdingBeyond(record, old)))
      growing.push(record.role);
    if (old?.expiresAt !== undefined && (record.expiresAt ?? Infinity) > old.expiresAt) {
      prolonged.set(old.expiresAt, [...(prolonged.get(old.expiresAt) ?? []), record.role]);
    }
  }
  yield* requireSlacksKept(base, edited, growing, "This");
  const [was, is] = [fork(base), fork(edited)];
  for (const [time, roles] of [...prolonged].sort(([one], [two]) => one - two)) {
    for (const draft of [was, is]) yield* lapseDue(draft, time);
    yield* requireSlacksKept(was, is, roles, `Keeping it past ${new Date(time).toISOString()}`);
  }
}

function requireNoMore(was: ClusterState, is: ClusterState, leads: Sight, when: string): void {
  for (const resource of resourceNames(is)) {
    const [before, after] = [was, is].map((state) => {
      const below = guaranteedToChildren(state, resource);
      return leads.map((role) => {
        const { owed, guarantee } = roleAccount(state.roles.get(role), resource);
        return { owed, promised: Math.max(guarantee, below.get(role) ?? 0) };
      });
    });
    leads.forEach((role, at) => {
      const [old, next] = [before?.[at], after?.[at]];
      if (!old || !next || (next.owed <= old.owed && next.promised <= old.promised)) return;
      const noun = resourceNoun(resource);
      const [promised, had] = contrast(resource, next.promised, old.promised);
      const effect =
        next.promised > old.promised
          ? `the ${noun} guarantees below ${role} would add up to ${promised}, and it has ${had} to divide`
          : `the cluster would hold back ${formatAmount(resource, next.owed - old.owed)} more ${noun} for ${role}, as the guarantee would go to a role that is not using it`;
      throw new Refusal(
        "forbidden",
        `${when} ${effect}. Only an operator may enlarge a role: ask for more on its page.`,
        { field: `guarantee.${resource}` },
      );
    });
  }
}

/** With the old quotas and the new over the same work, now and after each expiry. */
function* requireNoMoreOwed(
  { base, changes: { roles } }: Plan,
  work: ClusterState,
  leads: Sight,
): Steps<void> {
  const changed = [...roles.put.map(({ path }) => path), ...roles.remove];
  if (changed.length === 0 || isWhole(leads)) return;
  const [was, is] = [fork(work), fork(work)];
  yield* pace(changed, (path) => writeRole(was, path, base.roles.get(path)?.record));
  requireNoMore(was, is, leads, "With this,");
  const expiries = [...was.roles.values(), ...is.roles.values()]
    .filter(({ path }) => covers(leads, path))
    .flatMap(({ record }) => record?.quotas.flatMap(({ expiresAt }) => expiresAt ?? []) ?? []);
  for (const time of [...new Set(expiries)].sort((one, two) => one - two)) {
    for (const draft of [was, is]) yield* lapseDue(draft, time);
    requireNoMore(was, is, leads, `Once a quota lapses at ${new Date(time).toISOString()},`);
  }
}

export function* authorizePlan({ isOperator, leads }: Access, plan: Plan): Steps<void> {
  if (isOperator) return;
  yield* requireReservable(plan);
  // After placement too, or work could be taken away and put back around the quota edits.
  for (const work of [plan.edited, plan.state]) yield* requireNoMoreOwed(plan, work, leads);
}

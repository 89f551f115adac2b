/**
 * The quota rules that judge a batch as a whole, so that the order of its commands does not matter.
 * Each refuses only what the batch makes worse: a cluster in breach can always be edited out of it.
 */
import { resourcesIn } from "@/lib/model/amounts";
import { contrast, ofResource } from "@/lib/model/format";
import { Refusal } from "@/lib/model/refusal";
import { resourceNoun } from "@/lib/model/resources";
import { lineageOf, ROOT_ROLE } from "@/lib/model/role-path";
import { boundOnChildren, guaranteedToChildren } from "../guarantees";
import { roundingOf } from "../namespace-quotas";
import { clusterCapacity, consumed, countedAgainstLimit, quotaInForce, roleAccount } from "../read";
import type { ClusterState } from "../state";
import type { Editing, QuotaClaim } from "./edit";

interface Promises {
  readonly promised: number;
  readonly bound: number;
  readonly boundName: string;
}

/** What a role's children are guaranteed against what they may be, summing each resource once. */
function promisesIn(state: ClusterState): (path: string, resource: string) => Promises {
  const sums = new Map<string, Map<string, number>>();
  return (path, resource) => {
    if (!sums.has(resource)) sums.set(resource, guaranteedToChildren(state, resource));
    const { name, amount } =
      path === ROOT_ROLE
        ? { name: "capacity", amount: clusterCapacity(state, resource) }
        : boundOnChildren(state, path, resource);
    return { promised: sums.get(resource)?.get(path) ?? 0, bound: amount, boundName: name };
  };
}

function checkLimit(editing: Editing, path: string, claim: QuotaClaim, resource: string): void {
  const account = roleAccount(editing.draft.roles.get(path), resource);
  const tightened = account.limit < roleAccount(editing.base.roles.get(path), resource).limit;
  // The lesser of the two, so that a batch may both shrink work and its limit, in either order,
  // and an import may record running work beyond a limit that it has just set.
  const held = Math.min(consumed(account), claim.consumed.get(resource) ?? 0);
  if (!tightened || account.limit >= held) return;
  const [consumes, limit] = contrast(resource, consumed(account), account.limit);
  throw new Refusal(
    "below-consumed",
    `${path} already consumes ${consumes}${ofResource(resource)}, more than a limit of ${limit}. Forcing the limit stops nothing that runs.`,
    { command: claim.command, field: `limit.${resource}` },
  );
}

export function checkQuotaClaims(editing: Editing): void {
  const { base, draft } = editing;
  const [before, after] = [promisesIn(base), promisesIn(draft)];
  for (const [path, claim] of editing.quotaClaims) {
    const [old, role] = [base.roles.get(path), draft.roles.get(path)];
    const { guarantee = {}, limit = {} } = quotaInForce(role?.record) ?? {};
    for (const resource of resourcesIn(guarantee, limit)) {
      checkLimit(editing, path, claim, resource);

      const raised = roleAccount(role, resource).guarantee > roleAccount(old, resource).guarantee;
      const tightened =
        boundOnChildren(draft, path, resource).amount <
        boundOnChildren(base, path, resource).amount;
      for (const holder of lineageOf(path).reverse()) {
        if (holder === path ? !tightened : !raised) continue;
        const [was, is] = [before(holder, resource), after(holder, resource)];
        if (is.promised - is.bound <= Math.max(0, was.promised - was.bound)) continue;
        const [where, whose] =
          holder === ROOT_ROLE ? ["", "the cluster's"] : [` below ${holder}`, "its"];
        const field = holder === path ? is.boundName : "guarantee";
        const [promised, bound] = contrast(resource, is.promised, is.bound);
        throw new Refusal(
          "over-guaranteed",
          `The ${resourceNoun(resource)} guarantees${where} would add up to ${promised}, more than ${whose} ${is.boundName} of ${bound}.`,
          { command: claim.command, field: `${field}.${resource}` },
        );
      }
    }
  }
}

/**
 * Where pending tasks count against limits, a limit refuses new work. This runs after placement,
 * since a task that draws on its role's reservation adds nothing to what is counted.
 */
export function checkAdmissions(editing: Editing, placed: ClusterState): void {
  if (!placed.cluster.settings.quotaCountsPending) return;
  for (const [submitter, command] of editing.submissions) {
    for (const path of lineageOf(submitter).reverse()) {
      const role = placed.roles.get(path);
      role?.accounts.forEach((account, resource) => {
        const old = roleAccount(editing.base.roles.get(path), resource);
        const counted = countedAgainstLimit(placed, account);
        const asksMore = account.requested + account.waiting > old.requested + old.waiting;
        const limit = account.limit + roundingOf(role, resource);
        if (!asksMore || counted <= Math.max(limit, countedAgainstLimit(placed, old))) return;
        const [sum, most] = contrast(resource, counted, account.limit);
        throw new Refusal(
          "quota-limit",
          `With its pending tasks, ${path} would count ${sum}${ofResource(resource)} against a limit of ${most}.`,
          { command, field: "replicas" },
        );
      });
    }
  }
}

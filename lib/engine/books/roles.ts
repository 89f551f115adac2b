import { amountOf, resourcesIn } from "@/lib/model/amounts";
import type { RoleRecord } from "@/lib/model/records";
import { lineageOf } from "@/lib/model/role-path";
import { consumed, quotaInForce } from "../read";
import { type Draft, newRoleAccount, newRoleBook, type RoleAccount, type RoleBook } from "../state";

function openRole(draft: Draft, path: string): RoleBook {
  if (draft.roles.get(path)) return draft.roles.edit(path);
  return draft.roles.set(path, newRoleBook(path));
}

/** The books from the role up to the root, open for writing. */
export function openLineage(draft: Draft, path: string): readonly RoleBook[] {
  let lineage = draft.lineages.get(path);
  if (!lineage) {
    lineage = lineageOf(path)
      .reverse()
      .map((ancestor) => openRole(draft, ancestor));
    draft.lineages.set(path, lineage);
  }
  return lineage;
}

/**
 * Changes one resource's account in each book from the role up to the root, and works out again
 * what each is owed. `own` is true for the role's own book.
 */
export function postToLineage(
  draft: Draft,
  path: string,
  resource: string,
  change: (account: RoleAccount, own: boolean) => void,
): void {
  let owedRise = 0;
  const lineage = openLineage(draft, path);
  for (const role of lineage) {
    let account = role.accounts.get(resource);
    if (!account) role.accounts.set(resource, (account = newRoleAccount()));
    change(account, role === lineage[0]);
    account.owedToChildren += owedRise;
    const owed = Math.max(0, account.guarantee - consumed(account), account.owedToChildren);
    owedRise = owed - account.owed;
    account.owed = owed;
  }
}

/** Copied apart from the rest of the book, which changes far more often. */
export function openWorkloadNames(draft: Draft, path: string): Set<string> {
  let names = draft.workloadNames.get(path);
  if (!names) {
    const role = openRole(draft, path);
    role.workloads = names = new Set(role.workloads);
    draft.workloadNames.set(path, names);
  }
  return names;
}

export function referToRole(draft: Draft, path: string, sign: 1 | -1): void {
  for (const role of openLineage(draft, path)) role.references += sign;
}

/** Undefined removes the role's weight and quotas. */
export function writeRole(draft: Draft, path: string, record: RoleRecord | undefined): void {
  const role = openRole(draft, path);
  const [old, quota] = [quotaInForce(role.record), quotaInForce(record)];
  if (role.record) referToRole(draft, path, -1);
  if (record) referToRole(draft, path, 1);
  role.record = record;

  const { guarantee = {}, limit = {} } = quota ?? {};
  for (const resource of resourcesIn(guarantee, limit, old?.guarantee ?? {}, old?.limit ?? {})) {
    postToLineage(draft, path, resource, (account, own) => {
      if (!own) return;
      account.guarantee = amountOf(guarantee, resource);
      account.limit = limit[resource] ?? Infinity;
    });
  }
}

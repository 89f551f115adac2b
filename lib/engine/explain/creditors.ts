import { compareText } from "@/lib/model/order";
import { isWithin, parentOf } from "@/lib/model/role-path";
import type { Breach } from "../placement/ledger";
import { consumed, namedRoles, roleAccount } from "../read";
import type { ClusterState } from "../state";

export interface Creditor {
  readonly role: string;
  readonly owed: number;
  /** What its own guarantee lacks. Its children may be owed more. */
  readonly unmet: number;
}

/** The children of `parent` that are owed some of the resource, the most first. */
export function owedBelow(state: ClusterState, resource: string): (parent: string) => Creditor[] {
  const children = new Map<string, Creditor[]>();
  for (const book of namedRoles(state)) {
    const account = roleAccount(book, resource);
    if (account.owed === 0) continue;
    const creditor = {
      role: book.path,
      owed: account.owed,
      unmet: account.guarantee - consumed(account),
    };
    if (!children.get(parentOf(book.path))?.push(creditor))
      children.set(parentOf(book.path), [creditor]);
  }
  return (parent) =>
    (children.get(parent) ?? []).toSorted(
      (one, two) => two.owed - one.owed || compareText(one.role, two.role),
    );
}

/** The roles whose guarantees hold the room that a task of `role` is kept from, the most first. */
export function creditorsOf(state: ClusterState, role: string, breach: Breach): Creditor[] {
  const below = owedBelow(state, breach.resource);
  const holders = (creditor: Creditor): Creditor[] =>
    isWithin(role, creditor.role) || creditor.unmet < creditor.owed
      ? below(creditor.role).flatMap(holders)
      : [creditor];
  return below(breach.role)
    .flatMap(holders)
    .sort((one, two) => two.owed - one.owed);
}

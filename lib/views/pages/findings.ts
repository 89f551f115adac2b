import { type Finding, FINDING_KINDS } from "@/lib/engine/findings/finding";
import type { ClusterState } from "@/lib/engine/state";
import { firstRows } from "@/lib/model/first-rows";
import { findingItem, listFindings, WORST_FIRST } from "../api/findings";
import type { FindingItem } from "../api/schemas";
import type { PageQuery } from "../query";
import { type TablePage, tablePageOf } from "../select";

export interface FindingGroup {
  readonly worst: readonly FindingItem[];
  /** How many more there are of the kind. */
  readonly more: number;
}

/** The worst of each kind, so that a thousand findings of one kind cannot hide the others. */
export function findingGroups(
  state: ClusterState,
  findings: readonly Finding[],
  perKind: number,
): FindingGroup[] {
  return FINDING_KINDS.flatMap((kind) => {
    const ofKind = findings.filter((finding) => finding.kind === kind);
    const worst = firstRows(ofKind, WORST_FIRST, perKind).map((one) => findingItem(state, one));
    return worst.length > 0 ? [{ worst, more: ofKind.length - worst.length }] : [];
  });
}

export function findingsView(
  state: ClusterState,
  query: PageQuery,
  now: number,
): TablePage<FindingItem> {
  const { rows, ordering, itemOf } = listFindings(state, query, now);
  return tablePageOf(rows, ordering, query.page, itemOf);
}

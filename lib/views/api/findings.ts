import { findingsOf } from "@/lib/engine/findings/all";
import { type Finding, FINDING_KINDS, SEVERITY_OF } from "@/lib/engine/findings/finding";
import { REMEDY_OF } from "@/lib/engine/findings/remedies";
import type { ClusterState } from "@/lib/engine/state";
import type { Ordering } from "@/lib/model/first-rows";
import { linkTo } from "../links";
import type { Listing } from "../listing";
import { type Filter, textMatcher } from "../query";
import type { FindingItem } from "./schemas";

export const WORST_FIRST: Ordering<Finding> = {
  keyOf: ({ kind, extent, subject, resource = "" }) => [
    FINDING_KINDS.indexOf(kind),
    extent,
    subject.name,
    resource,
  ],
  reversed: 1,
};

export function findingItem(state: ClusterState, finding: Finding): FindingItem {
  const { kind, subject, resource } = finding;
  const link = linkTo(state.cluster.id, subject);
  return {
    kind,
    severity: SEVERITY_OF[kind],
    message: finding.describe(),
    remedy: REMEDY_OF[kind],
    subject,
    resource,
    link,
  };
}

export function listFindings(
  state: ClusterState,
  filter: Filter,
  now: number,
): Listing<Finding, FindingItem> {
  const matches = textMatcher(filter);
  return {
    rows: findingsOf(state, now).filter(
      ({ kind, subject }) => kind === (filter.finding ?? kind) && matches(() => [subject.name]),
    ),
    ordering: WORST_FIRST,
    itemOf: (finding) => findingItem(state, finding),
    columns: () => [
      ["severity", ({ kind }) => SEVERITY_OF[kind]],
      ["kind", ({ kind }) => kind],
      ["subject", ({ subject }) => subject.name],
      ["message", (finding) => finding.describe()],
      ["remedy", ({ kind }) => REMEDY_OF[kind]],
    ],
  };
}

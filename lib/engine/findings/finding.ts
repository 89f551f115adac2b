/** From the worst kind to the mildest. */
export const SEVERITY_OF = {
  "requests-over-capacity": "critical",
  "guarantees-unbacked": "critical",
  "role-past-limit": "critical",
  "role-near-limit": "warning",
  "placement-broken": "warning",
  "replicas-crowded": "warning",
  "limits-over-capacity": "warning",
  "work-pending": "warning",
  "no-eligible-node": "warning",
  "uncapped-beside-governed": "warning",
  "enforcement-without-capacity": "warning",
  "capacity-unknown": "warning",
  "capacity-above-machine": "warning",
  "little-system-room": "warning",
  "setting-ignored": "warning",
  "node-in-band": "notice",
  "reservation-idle": "notice",
} as const;

export type FindingKind = keyof typeof SEVERITY_OF;
export const FINDING_KINDS = Object.keys(SEVERITY_OF) as FindingKind[];

export const SUBJECT_KINDS = ["node", "role", "workload", "reservation"] as const;

/** Its kind, subject and resource tell it from any other, which paging and previews count on. */
export interface Finding {
  readonly kind: FindingKind;
  /** The record to look at. The root role stands for the cluster's roles as a whole. */
  readonly subject: { readonly kind: (typeof SUBJECT_KINDS)[number]; readonly name: string };
  readonly resource?: string;
  /** Ranks findings of one kind: higher is worse. */
  readonly extent: number;
  /** Worded on demand, since a large cluster has thousands and a page shows a few. */
  readonly describe: () => string;
}

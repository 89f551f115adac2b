import { propertyOf } from "@/lib/engine/eligibility";
import type { ClusterState } from "@/lib/engine/state";
import type { CommandInput } from "@/lib/model/commands";
import type { DraftRecord } from "@/lib/model/drafts";
import { firstRows } from "@/lib/model/first-rows";
import { compareText, naturalKey } from "@/lib/model/order";
import type { DraftTrial } from "../api/drafts";
import { type Difference, differenceOf } from "./differences";
import { paletteOf, type RoleRef } from "./palette";

const SUGGESTED = 100;
const LABELS_OFFERED = 12;
const RECORDS_SHOWN = 12;

export interface DraftView extends Omit<DraftTrial, "commands"> {
  readonly draft: DraftRecord;
  readonly isManaged: boolean;
  /** Its quota edits, on the mirror of a Kubernetes cluster. */
  readonly quotaEdits: readonly CommandInput[];
  /** By property, some of its values: what can be lost. */
  readonly places: Readonly<Record<string, readonly string[]>>;
  /** Nodes aside, which the steps name. */
  readonly differences: readonly Difference[];
  readonly roleOf: (path: string) => RoleRef;
}

function placesIn(state: ClusterState): DraftView["places"] {
  const records = state.nodes.values().map(({ record }) => record);
  const labels = [...new Set(records.flatMap((record) => Object.keys(record.labels)))].sort(
    compareText,
  );
  const places = [
    "FaultDomain",
    "NodeName",
    "UpgradeDomain",
    ...labels.slice(0, LABELS_OFFERED),
  ].map((by) => {
    const values = [...new Set(records.flatMap((record) => propertyOf(record, by) ?? []))];
    return [
      by,
      firstRows(values, { keyOf: (value) => [naturalKey(value), value] }, SUGGESTED),
    ] as const;
  });
  return Object.fromEntries(
    places.filter(([by, values]) => values.length > 0 || by === "NodeName"),
  );
}

export function draftView(
  state: ClusterState,
  draft: DraftRecord,
  { summaries, refusal, preview, commands }: DraftTrial,
): DraftView {
  return {
    ...{ draft, summaries, refusal, preview },
    isManaged: state.cluster.mode === "managed",
    quotaEdits:
      state.cluster.mirror?.platform === "kubernetes"
        ? commands.filter(({ type }) => type === "setQuota")
        : [],
    places: placesIn(state),
    differences: (preview?.edits ?? [])
      .filter(({ kind }) => kind !== "node")
      .slice(0, RECORDS_SHOWN)
      .map(differenceOf),
    roleOf: paletteOf(state),
  };
}

import type { ClusterState } from "@/lib/engine/state";
import type { AuditEntry } from "@/lib/model/audit";
import { undoOf } from "../api/undo";
import { type Difference, differenceOf } from "./differences";

const ENTRIES_PER_PAGE = 25;
const RECORDS_SHOWN = 12;

export interface ActivityRow extends Omit<AuditEntry, "detail"> {
  readonly tasks: AuditEntry["detail"]["tasks"];
  readonly differences: readonly Difference[];
  readonly otherRecords: number;
  /** Undefined while it can be undone. */
  readonly whyNoUndo: string | undefined;
}

export interface ActivityView {
  readonly revision: number;
  readonly page: number;
  readonly pageSize: number;
  readonly rows: readonly ActivityRow[];
}

/** Every revision has its entry, so a page is a range of them. */
export function activityRange(
  { cluster: { revision } }: ClusterState,
  wanted: number,
): { page: number; before: number; limit: number } {
  const page = Math.max(1, Math.min(wanted, Math.ceil(revision / ENTRIES_PER_PAGE)));
  return { page, before: revision + 1 - (page - 1) * ENTRIES_PER_PAGE, limit: ENTRIES_PER_PAGE };
}

export function activityView(
  state: ClusterState,
  page: number,
  entries: readonly AuditEntry[],
  now: number,
): ActivityView {
  return {
    revision: state.cluster.revision,
    page,
    pageSize: ENTRIES_PER_PAGE,
    rows: entries.map((entry) => {
      const { detail, ...rest } = entry;
      const undo = undoOf(state, entry, now);
      const differences = detail.edits.slice(0, RECORDS_SHOWN).map(differenceOf);
      return {
        ...rest,
        tasks: detail.tasks,
        differences,
        otherRecords: detail.editCount - differences.length,
        whyNoUndo: undo.ok ? undefined : undo.problem,
      };
    }),
  };
}

import type { ClusterState } from "@/lib/engine/state";
import type { AuditEntry } from "@/lib/model/audit";
import { isWhole } from "@/lib/model/sight";
import type { Trail } from "../api/audit";
import { undoOf } from "../api/undo";
import { behind } from "../seen";
import { type Difference, differenceOf } from "./differences";

export const ENTRIES_PER_PAGE = 25;
const RECORDS_SHOWN = 12;

export interface ActivityRow extends Omit<AuditEntry, "detail" | "waits"> {
  readonly tasks: AuditEntry["detail"]["tasks"];
  readonly differences: readonly Difference[];
  readonly otherRecords: number;
  /** Undefined while it can be undone. */
  readonly whyNoUndo: string | undefined;
}

export interface ActivityView {
  /** False where only some of the changes are in sight. */
  readonly isWhole: boolean;
  readonly rows: readonly ActivityRow[];
  readonly before: Trail["before"];
}

export function activityView(
  state: ClusterState,
  { entries, before }: Trail,
  now: number,
): ActivityView {
  return {
    isWhole: isWhole(behind(state).sight),
    before,
    rows: entries.map((entry) => {
      const { detail, waits: _waits, ...rest } = entry;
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

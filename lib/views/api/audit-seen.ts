/** The audit trail within a sight. */
import type { AuditEntry, Edit } from "@/lib/model/audit";
import type { CommandInput } from "@/lib/model/commands";
import { counted, listed } from "@/lib/model/format";
import type { Claim } from "@/lib/model/records";
import { covers, isWhole, OTHERS, type Sight } from "@/lib/model/sight";
import { titleOf } from "./undo";

const NAMED = 3;

/** A workload or a reservation that came from another team has no past, and one that went to it no future. */
function sideSeen(record: object | null, sight: Sight): object | null {
  const { role, refines = [] } = (record ?? {}) as Partial<Claim & { refines: Claim[] }>;
  if (role === undefined || !covers(sight, role)) return null;
  if (refines.every((claim) => covers(sight, claim.role))) return record;
  return {
    ...record,
    refines: refines.map((claim) =>
      covers(sight, claim.role) ? claim : { role: claim.role, kind: claim.kind, labels: {} },
    ),
  };
}

export function editsSeen(edits: readonly Edit[], sight: Sight): readonly Edit[] {
  if (isWhole(sight)) return edits;
  return edits.flatMap((edit) => {
    if (edit.kind === "role") return covers(sight, edit.key) ? [edit] : [];
    if (edit.kind !== "workload" && edit.kind !== "reservation") return [edit];
    const [before, after] = [sideSeen(edit.before, sight), sideSeen(edit.after, sight)];
    if (before === edit.before && after === edit.after) return [edit];
    return (before ?? after) ? [{ ...edit, before, after }] : [];
  });
}

function isOwn({ kind }: Edit): boolean {
  return kind === "role" || kind === "workload" || kind === "reservation";
}

/**
 * Whole if all that it did is to the subtree. Otherwise only those of its edits that are, or that are
 * to nodes and settings, without the reason or the commands, either of which may name another team.
 */
export function entrySeen(entry: AuditEntry, sight: Sight): AuditEntry | undefined {
  if (isWhole(sight)) return entry;
  const { revision, at, actor, detail } = entry;
  const edits = editsSeen(detail.edits, sight);
  if (edits.length === 0) return undefined;
  const isEdited = (kind: Edit["kind"], key: string): boolean =>
    edits.some((edit) => edit.kind === kind && edit.key === key);
  const keepsInSight = (command: CommandInput): boolean => {
    if (command.type === "putWorkload") return isEdited("workload", command.name);
    if ("workload" in command) return isEdited("workload", command.workload);
    if ("id" in command) return isEdited("reservation", command.id);
    return "role" in command && covers(sight, command.role);
  };
  const isAllOwn =
    edits.length === detail.editCount &&
    edits.every((edit, position) => edit === detail.edits[position] && isOwn(edit)) &&
    detail.commands.length === detail.commandCount &&
    detail.commands.every(keepsInSight);
  if (isAllOwn)
    return { revision, at, actor, summary: entry.summary, reason: entry.reason, detail };
  const more = edits.length > NAMED ? [counted(edits.length - NAMED, "more record")] : [];
  return {
    revision,
    at,
    actor: edits.some(isOwn) ? actor : OTHERS,
    isPart: true,
    summary: `Changed ${listed([...edits.slice(0, NAMED).map(titleOf), ...more])}`,
    detail: { commands: [], commandCount: 0, edits, editCount: edits.length, tasks: detail.tasks },
  };
}

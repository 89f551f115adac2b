/** The records that the cluster has and the files lack. A row that was left out still speaks for its record. */
import { pace, type Steps } from "@/lib/model/steps";
import { quoted } from "../report";
import { KEY_FIELD } from "./field-headers";
import type { MissingRecord } from "./planner";
import { tidySpacing } from "./rows";
import type { Sheet } from "./sheet";

const COMMENT_MARK = /^(#+|\/\/)\s*/;

interface Mention {
  readonly sheet: Sheet;
  readonly line: number;
  readonly roles: readonly string[];
}

/** The mark of a comment may as well be part of a name. */
function readingsOf(cell: string = ""): string[] {
  return cell === "" ? [] : [cell, cell.replace(COMMENT_MARK, "")];
}

function* mentionsIn(sheets: readonly Sheet[]): Steps<Map<string, Mention[]>> {
  const byKey = new Map<string, Mention[]>();
  for (const sheet of sheets) {
    const { kind, leftOut } = sheet.table;
    const [key, role] = [sheet.fields.get(KEY_FIELD[kind]), sheet.fields.get("role")];
    yield* pace(leftOut, ({ cells, line }) => {
      const roles = readingsOf(role && cells[role.index]);
      // A mark alone stands before an empty cell, which may mean any role.
      const mention = { sheet, line, roles: roles.includes("") ? [] : roles };
      for (const name of readingsOf(key && cells[key.index])) {
        if (!byKey.get(name)?.push(mention)) byKey.set(name, [mention]);
      }
    });
  }
  return byKey;
}

/** `unnamed` are those for which no row of `sheets` was read. */
export function* missingAmong(
  unnamed: Iterable<MissingRecord>,
  sheets: readonly Sheet[],
  removes: boolean,
): Steps<MissingRecord[]> {
  const mentions = yield* mentionsIn(sheets);
  const missing: MissingRecord[] = [];
  yield* pace(unnamed, (record) => {
    const { name, key, role } = record;
    const mention = mentions
      .get(tidySpacing(key))
      ?.find(({ roles }) => !role || roles.length === 0 || roles.includes(role));
    if (!mention) missing.push(record);
    if (!mention || !removes) return;
    const message = `${quoted(name)} stays as it is, since its row is left out. To remove it, delete the row`;
    mention.sheet.table.report.warning(message, mention.line);
  });
  return missing;
}

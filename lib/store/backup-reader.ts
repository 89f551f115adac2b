import { createHash } from "node:crypto";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import { BACKUP_VERSION, bodySchema, type Chunk, headerSchema } from "./backup-format";
import type { ColumnType } from "./database";
import { ALL_TABLES, columnsOf, type Row, type Table } from "./tables";

const LONGEST_LINE = 256 * 1024 * 1024;

const FITS: Record<ColumnType, (value: unknown) => boolean> = {
  text: (value) => typeof value === "string",
  integer: (value) => typeof value === "number" && value === (value | 0),
  bigint: Number.isSafeInteger,
};

function refuse(problem: string): never {
  throw new Refusal("invalid", `${problem} Nothing was restored.`);
}

function jsonOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Pulls one piece at a time: `readline` would queue a thousand of these long lines in memory. */
async function* linesOf(file: AsyncIterable<string | Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let unfinished = "";
  try {
    for await (const piece of file) {
      const text = typeof piece === "string" ? piece : decoder.decode(piece, { stream: true });
      const [first, ...others] = text.split("\n");
      unfinished += first;
      for (const next of others) {
        yield unfinished;
        unfinished = next;
      }
      if (unfinished.length > LONGEST_LINE) refuse("A line is longer than any in a backup.");
    }
  } catch (error) {
    if (isRefusal(error)) throw error;
    refuse(`The backup could not be read: ${error instanceof Error ? error.message : error}.`);
  }
  if (unfinished) yield unfinished;
}

function checkHeader(line: string, knownSchemas: readonly string[]): void {
  const header = headerSchema.safeParse(jsonOf(line)).data;
  if (!header) refuse("This is not a backup of Apportion: its first line does not say so.");
  if (header.version !== BACKUP_VERSION || !knownSchemas.includes(header.schema ?? "")) {
    refuse("The backup is from a newer version of Apportion. Upgrade this server first.");
  }
}

function checkedRows({ table: name, columns, rows }: Chunk, lineNumber: number): TableRows {
  const table = ALL_TABLES.find((known) => known.name === name);
  if (!table || columns.join() !== Object.keys(columnsOf(table)).join()) {
    refuse(`Line ${lineNumber} of the backup has a table or columns that this server lacks.`);
  }
  const types = Object.values(columnsOf(table));
  const isRow = (row: unknown): row is Row =>
    Array.isArray(row) &&
    row.length === types.length &&
    types.every((type, at) => FITS[type](row[at]));
  if (!rows.every(isRow)) refuse(`Line ${lineNumber} of the backup has a damaged row.`);
  return { table, rows };
}

interface TableRows {
  readonly table: Table;
  readonly rows: readonly Row[];
}

/** Only a loop that reaches the end without a refusal has read a whole, unaltered backup. */
export async function* readBackup(
  file: AsyncIterable<string | Uint8Array>,
  knownSchemas: readonly string[],
): AsyncGenerator<TableRows> {
  const hash = createHash("sha256");
  let lineNumber = 0;
  let ended = false;
  for await (const ragged of linesOf(file)) {
    const line = ragged.trimEnd();
    lineNumber += 1;
    if (ended && line === "") continue;
    if (ended) refuse(`Line ${lineNumber} comes after the end of the backup.`);
    if (lineNumber === 1) {
      checkHeader(line, knownSchemas);
    } else {
      const body = bodySchema.safeParse(jsonOf(line)).data;
      if (!body) refuse(`Line ${lineNumber} of the backup is cut short or damaged.`);
      if ("end" in body) {
        if (body.sha256 !== hash.copy().digest("hex")) {
          refuse("The backup does not match its checksum: it was changed or damaged.");
        }
        ended = true;
      } else {
        yield checkedRows(body, lineNumber);
      }
    }
    hash.update(line).update("\n");
  }
  if (!ended) refuse("The backup is cut short: its last line is missing.");
}

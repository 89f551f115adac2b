import { type Amounts, type Limits, toPublic, UNLIMITED } from "@/lib/model/amounts";
import type { CommandInput, CommandOf } from "@/lib/model/commands";
import { parseLabels } from "@/lib/model/csv-notation";
import { formatPart } from "@/lib/model/format";
import type { Ports } from "@/lib/model/ports";
import type { Labels } from "@/lib/model/records";
import type { Parsed } from "@/lib/model/refusal";
import { resourceNoun } from "@/lib/model/resources";
import { quoted } from "../report";
import type { Side } from "./amount-headers";
import { parsePortsCell } from "./cells";
import { columnName } from "./column-checks";
import { targetOf } from "./columns";
import { parseDate } from "./dates";
import type { Field } from "./field-headers";
import { detached, type Row, tidySpacing } from "./rows";
import type { Sheet } from "./sheet";
import type { DecimalMark } from "./types";
import type { SourcedCommand } from "../commands";

export type Sourced<Type extends CommandInput["type"]> = SourcedCommand & {
  command: CommandOf<Type>;
};

/**
 * Reads one row over the record that the cluster has: where the file has no column, `current` is
 * kept, and an empty cell gives undefined. A bad cell is reported, and also gives undefined.
 */
export class RowReader {
  failed: boolean = false;

  constructor(
    readonly sheet: Sheet,
    readonly row: Row,
  ) {}

  /** `target` is a path within a command, such as `limits.cpu`, whose column is then named. */
  refuse(problem: string, target?: string): void {
    const { columns, report } = this.sheet.table;
    const column = target && columns.find((candidate) => targetOf(candidate) === target);
    report.error(column ? `${columnName(column)}: ${problem}` : problem, this.row.line);
    this.failed = true;
  }

  value<Value>(
    field: Field,
    parse: (text: string, mark: DecimalMark | undefined) => Parsed<Value>,
    current?: Value,
  ): Value | undefined {
    const column = this.sheet.fields.get(field);
    if (!column) return current;
    const text = this.sheet.cell(this.row, column);
    if (text === undefined) return undefined;
    const parsed = parse(text, this.sheet.conventions.decimalFor(column, text));
    if (parsed.ok) return parsed.value;
    this.refuse(parsed.problem, field);
    return undefined;
  }

  text(field: Field, current?: string): string | undefined {
    const column = this.sheet.fields.get(field);
    if (!column) return current;
    // Stored text may have padding, or be "n/a". A cell that only repeats it is no change.
    const repeats =
      current !== undefined && tidySpacing(current) === (this.row.cells[column.index] ?? "");
    const text = repeats ? current : this.sheet.cell(this.row, column);
    return text && detached(text);
  }

  /** As `text`, for a cell that must be filled. */
  required(field: Field, fallback?: string): string | undefined {
    const text = this.text(field) ?? fallback;
    if (text === undefined) this.refuse(`This row has no ${field}`, field);
    return text;
  }

  ports(current: Ports | undefined): Ports[number][] | undefined {
    return this.value("ports", parsePortsCell, current)?.slice();
  }

  expiry(current: number | undefined): string | undefined {
    const parse = (text: string): Parsed<number | undefined> => {
      if (/^(never|none)$/i.test(text)) return { ok: true, value: undefined };
      const date = parseDate(text, this.sheet.conventions.dateOrder);
      if (date.ok && !date.value.hasZone) {
        const message = "An expiry with no time zone is read as UTC, and a date alone as 00:00";
        this.sheet.sayOnce("info", message, this.row.line);
      }
      return date.ok ? { ok: true, value: date.value.time } : date;
    };
    const time = this.value("expiresAt", parse, current);
    return time === undefined ? undefined : new Date(time).toISOString();
  }

  /** In cores and MiB, as a command takes them. `current` is in stored units. */
  amounts(side: Side, current: Limits = {}): Record<string, number | string> {
    const stored = { ...current };
    for (const column of this.sheet.amountColumns) {
      if (column.side !== side) continue;
      const amount = this.sheet.amount(this.row, column);
      if (amount && !amount.ok) this.refuse(amount.problem, targetOf(column));
      // A quota has no "unlimited" of its own: it leaves the resource out.
      if (amount?.ok && !(side === "limit" && amount.value === UNLIMITED)) {
        stored[column.resource] = amount.value;
      } else if (column.resource in stored) {
        delete stored[column.resource];
      }
    }
    const amounts: Record<string, number | string> = {};
    for (const resource in stored) {
      const amount = stored[resource] ?? 0;
      amounts[resource] = amount === UNLIMITED ? amount : toPublic(resource, amount);
    }
    return amounts;
  }

  /** A list of labels replaces all of `current`; a label's own column, only that label. */
  labels(current: Labels = {}): Labels {
    const isListed = this.sheet.fields.has("labels");
    const labels = new Map(Object.entries(this.value("labels", parseLabels, current) ?? {}));
    for (const { key, index } of this.sheet.labelColumns) {
      const text = this.row.cells[index];
      if (isListed && text && (labels.get(key) ?? text) !== text) {
        this.refuse(`The label ${quoted(key)} has another value in its own column`, "labels");
      }
      if (text) labels.set(key, detached(text));
      else if (!isListed) labels.delete(key);
    }
    return Object.fromEntries(labels);
  }

  /** Refuses each limit that is below the request or guarantee for its resource. */
  checkLimits(side: Side, limits: Limits, noun: string, floors: Amounts): void {
    for (const [resource, limit] of Object.entries(limits)) {
      const floor = floors[resource];
      if (limit === UNLIMITED || floor === undefined || floor <= limit) continue;
      const figures = formatPart(resource, limit, floor, "against");
      this.refuse(
        `The ${resourceNoun(resource)} limit is below the ${noun}: ${figures}`,
        `${side}.${resource}`,
      );
    }
  }

  /** Validates a command, leaving out its undefined fields. Each fault is reported by column. */
  command<Input extends CommandInput>(fields: Input): Sourced<Input["type"]> | undefined {
    const input = {} as Input;
    for (const key in fields) if (fields[key] !== undefined) input[key] = fields[key];
    const result = this.sheet.validator.validate(input);
    if (!Array.isArray(result)) {
      const command = result as CommandOf<Input["type"]>;
      return { input, command, file: this.sheet.table.file, line: this.row.line };
    }
    for (const { message, target } of result) this.refuse(message, target);
    return undefined;
  }
}

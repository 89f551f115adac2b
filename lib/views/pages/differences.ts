/** A changed record, as the fields that differ, in words. */
import { fromPublic } from "@/lib/model/amounts";
import type { Edit } from "@/lib/model/audit";
import { contrast, formatAmount } from "@/lib/model/format";
import { formatPorts, type Ports } from "@/lib/model/ports";
import { resourceLabel } from "@/lib/model/resources";
import { titleOf } from "../api/undo";

export interface Difference {
  readonly record: string;
  readonly fate: "added" | "changed" | "removed";
  readonly fields: readonly {
    readonly field: string;
    readonly before?: string;
    readonly after?: string;
  }[];
}

const AMOUNTS = new Map([
  ["guarantee", "guarantee"],
  ["limit", "limit"],
  ["limits", "limit"],
  ["requests", "request"],
  ["primaryRequests", "request of a primary"],
  ["capacity", "capacity"],
  ["machine", "of the machine"],
  ["resources", "reserved"],
]);

function wordsOf(key: string): string {
  return key.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** An amount stays a number until it is beside the other, as rounding could hide the change. */
type Value = string | { readonly resource: string; readonly amount: number };

function textsOf(before?: Value, after?: Value): (string | undefined)[] {
  if (typeof before === "object" && typeof after === "object")
    return contrast(before.resource, before.amount, after.amount);
  return [before, after].map((one) =>
    typeof one === "object" ? formatAmount(one.resource, one.amount) : one,
  );
}

function* fieldsOf(record: object, prefix: string): Generator<[string, Value]> {
  for (const [key, value] of Object.entries(record) as [string, unknown][]) {
    const noun = AMOUNTS.get(key);
    if (value === undefined || value === null || (Array.isArray(value) && value.length === 0))
      continue;
    if (!(value instanceof Object)) yield [prefix + wordsOf(key), String(value)];
    else if (key === "ports") yield [`${prefix}ports`, formatPorts(value as Ports)];
    else if (noun) {
      for (const [name, amount] of Object.entries(value)) {
        const shown =
          typeof amount === "number"
            ? { resource: name, amount: fromPublic(name, amount) }
            : String(amount);
        yield [`${prefix}${resourceLabel(name)} ${noun}`, shown];
      }
    } else if (key === "labels") {
      for (const [name, text] of Object.entries(value))
        yield [`${prefix}label ${name}`, String(text)];
    } else if (!Array.isArray(value)) yield* fieldsOf(value, `${prefix}${wordsOf(key)} `);
    else if (key === "quotas") {
      for (const [at, quota] of (value as object[]).toReversed().entries())
        yield* fieldsOf(quota, at === 0 ? "" : `quota ${at} beneath: `);
    } else if (key === "containers") {
      for (const { name, ...rest } of value as { name: string }[])
        yield* fieldsOf(rest, `container ${name}: `);
    } else {
      yield [
        prefix + wordsOf(key),
        value.map((one) => (one instanceof Object ? Object.values(one).join(" ") : one)).join(", "),
      ];
    }
  }
}

/** Of a record that comes or goes, these say nothing. */
const UNREMARKABLE = new Set(["partitions 1", "upgrading false", "state active"]);

export function differenceOf(edit: Edit): Difference {
  const [before, after] = [edit.before, edit.after].map(
    (record) => new Map(fieldsOf(record ?? {}, "")),
  ) as [Map<string, Value>, Map<string, Value>];
  // A role has a record only while something is set for it.
  const fate =
    edit.kind === "role" || (edit.before && edit.after)
      ? "changed"
      : edit.after
        ? "added"
        : "removed";
  const fields = [...new Set([...before.keys(), ...after.keys()])]
    .map((field) => {
      const [was, is] = textsOf(before.get(field), after.get(field));
      return { field, before: was, after: is };
    })
    .filter((one) => one.before !== one.after)
    .filter(({ field, ...one }) => {
      const value = one.before ?? one.after;
      return fate === "changed" || !(value === edit.key || UNREMARKABLE.has(`${field} ${value}`));
    });
  return { record: titleOf(edit), fate, fields };
}

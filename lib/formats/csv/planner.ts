/** What the four kinds have in common: rows are matched to records by name, and compared. */
import type { CommandInput } from "@/lib/model/commands";
import { pace, type Steps } from "@/lib/model/steps";
import type { RowReader } from "./row-reader";
import { tidySpacing } from "./rows";
import type { SourcedCommand } from "../commands";

/**
 * The order of a batch. Whatever frees room or a name comes before what may need it, and a node is
 * drained before its static reservations are touched.
 */
export const PHASES = [
  "removeWorkloads",
  "removeNodes",
  "nodes",
  "removeReservations",
  "shrinkReservations",
  "roles",
  "reservations",
  "workloads",
] as const;
export type Phase = (typeof PHASES)[number];

export interface RowPlan {
  /** Whether the cluster lacks the record. */
  readonly isNew: boolean;
  /** None when the record is unchanged. */
  readonly commands: readonly (readonly [Phase, SourcedCommand])[];
}

export interface MissingRecord {
  readonly name: string;
  /** What its row would hold in the key's column, and where the key alone does not tell, its role. */
  readonly key: string;
  readonly role?: string;
  readonly removal: readonly (readonly [Phase, CommandInput])[];
}

export interface Planner {
  /** What tells the row's record from every other. Undefined once the row is refused. */
  readonly nameOf: (row: RowReader) => string | undefined;
  /** Undefined once the row is refused. */
  readonly plan: (row: RowReader, name: string) => RowPlan | undefined;
  /** The cluster's records that no row has named. */
  readonly missing: (isNamed: (name: string) => boolean) => Iterable<MissingRecord>;
}

/** Says what is wrong with naming this node, if it will not be there after the import. */
export type NodeCheck = (node: string) => string | undefined;

export function* indexBy<Value>(
  values: readonly Value[],
  keyOf: (value: Value) => string,
): Steps<Map<string, Value>> {
  const index = new Map<string, Value>();
  yield* pace(values, (value) => index.set(keyOf(value), value));
  return index;
}

/** Reads a row's name. A stored name with, say, a no-break space is found by its tidied form. */
export function* nameReader(
  byName: ReadonlyMap<string, { readonly name: string }>,
): Steps<Planner["nameOf"]> {
  const untidy = new Map<string, string>();
  yield* pace([...byName.keys()], (name) => {
    const tidied = tidySpacing(name);
    if (!byName.has(tidied)) untidy.set(tidied, name);
  });
  return (row) => {
    const name = row.required("name");
    return name && (untidy.get(name) ?? name);
  };
}

/** Compares amounts, labels or lists of ports. Unset is the same as empty. */
export function sameValues(left: object = {}, right: object = {}): boolean {
  const entries: [string, unknown][] = Object.entries(left);
  const others = new Map<string, unknown>(Object.entries(right));
  return (
    entries.length === others.size &&
    entries.every(([key, value]) => {
      const other = others.get(key);
      return value instanceof Object && other instanceof Object
        ? sameValues(value, other)
        : value === other;
    })
  );
}

/** Keeps an empty map or list out of a command, and so out of the audit log. */
export function unlessEmpty<Value extends object>(value: Value | undefined): Value | undefined {
  return value && Object.keys(value).length > 0 ? value : undefined;
}

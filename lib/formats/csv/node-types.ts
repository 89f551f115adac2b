/** What a row of nodes gets from its node type, which supplies each entry that the node lacks. */
import { listed } from "@/lib/model/format";
import type { NodeRecord, NodeTypeRecord } from "@/lib/model/records";
import { resourceNoun } from "@/lib/model/resources";
import { labelsShed } from "@/lib/model/restate";
import { quoted } from "../report";
import { ownEntries } from "../service-fabric/nodes";
import type { RowReader } from "./row-reader";

export type NodeTypes = ReadonlyMap<string | undefined, NodeTypeRecord>;
export type Entries = Pick<NodeRecord, "capacity" | "machine" | "labels">;

export type TypeReader = (row: RowReader, current: NodeRecord | undefined) => string | undefined;

/** Reads a row's type. One that is defined only in another letter case is taken for that one. */
export function typeReader(types: readonly NodeTypeRecord[]): TypeReader {
  const spellings = new Map<string, string[]>();
  for (const { name } of types) {
    spellings.set(name.toLowerCase(), [...(spellings.get(name.toLowerCase()) ?? []), name]);
  }
  return (row, current) => {
    const typed = row.text("nodeType", current?.nodeType);
    if (typed === undefined || typed === current?.nodeType) return typed;
    const names = spellings.get(typed.toLowerCase());
    if (!names || names.includes(typed)) return typed;
    const choices = listed(
      names.map((name) => quoted(name)),
      "or",
    );
    if (names.length > 1) row.refuse(`${quoted(typed)} could be ${choices}`, "nodeType");
    else row.sheet.sayOnce("warning", `${quoted(typed)} is read as ${choices}`, row.row.line);
    return names[0];
  };
}

/** The labels of its type that were removed from the node, and that the row does not give back. */
export function labelsStillShed(
  current: NodeRecord | undefined,
  { labels }: Partial<Entries>,
  type: NodeTypeRecord | undefined,
): string[] {
  if (!type || current?.nodeType !== type.name) return [];
  return labelsShed({ ...current.labels, ...labels }, type);
}

/** As the engine will store them, once the labels in `shed` are removed. */
export function withType(
  node: Partial<Entries>,
  type: NodeTypeRecord | undefined,
  shed: readonly string[],
): Entries {
  const given = Object.entries(type?.labels ?? {}).filter(([label]) => !shed.includes(label));
  return {
    capacity: { ...type?.capacity, ...node.capacity },
    machine: { ...type?.machine, ...node.machine },
    labels: { ...Object.fromEntries(given), ...node.labels },
  };
}

/** A type is copied to its nodes, so what the former one gave would hide what the new one gives. */
export function entriesKept(
  current: NodeRecord | undefined,
  type: NodeTypeRecord | undefined,
  types: NodeTypes,
): Entries | undefined {
  const former = types.get(current?.nodeType);
  if (!current || !type || !former || former === type) return current;
  return {
    capacity: ownEntries(current.capacity, former.capacity),
    machine: ownEntries(current.machine, former.machine),
    labels: ownEntries(current.labels, former.labels),
  };
}

/** Whoever changes a node's type expects its size to follow. */
export function warnOfSizeKept(
  { sheet, row }: RowReader,
  current: NodeRecord,
  nodeType: string,
  { capacity, machine }: Entries,
  types: NodeTypes,
): void {
  const type = types.get(nodeType);
  if (!type) {
    const message = `There is no node type ${quoted(nodeType)}, so it gives no size or labels`;
    if (types.has(current.nodeType)) sheet.sayOnce("warning", message, row.line);
    return;
  }
  const size = { ...machine, ...capacity };
  const kept = Object.entries({ ...type.machine, ...type.capacity })
    .filter(([resource, amount]) => size[resource] !== amount)
    .map(([resource]) => resourceNoun(resource));
  if (kept.length === 0) return;
  sheet.table.report.warning(
    `${quoted(current.name)} keeps its own ${listed(kept)}, not that of ${quoted(nodeType)}. An empty cell takes the type's`,
    row.line,
  );
}

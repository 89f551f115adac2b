import type { CommandOf } from "@/lib/model/commands";
import { DEFAULT_NODE_PORTS } from "@/lib/model/ports";
import type { NodeRecord, NodeTypeRecord } from "@/lib/model/records";
import { GOVERNED_RESOURCES, resourceNoun } from "@/lib/model/resources";
import type { Steps } from "@/lib/model/steps";
import { formatTaints, parseTaints, type Taint } from "@/lib/model/taints";
import { quoted } from "../report";
import { columnName } from "./column-checks";
import {
  type Entries,
  entriesKept,
  labelsStillShed,
  type NodeTypes,
  typeReader,
  warnOfSizeKept,
  withType,
} from "./node-types";
import {
  indexBy,
  nameReader,
  type Planner,
  type RowPlan,
  sameValues,
  unlessEmpty,
} from "./planner";
import type { RowReader } from "./row-reader";
import type { CsvOptions } from "./types";
import { parseState, unlessNone } from "./words";

function isSame(node: CommandOf<"putNode">, entries: Entries, current: NodeRecord): boolean {
  return (
    sameValues(entries.capacity, current.capacity) &&
    sameValues(entries.machine, current.machine) &&
    sameValues(node.ports ?? DEFAULT_NODE_PORTS, current.ports) &&
    sameValues(entries.labels, current.labels) &&
    node.faultDomain === current.faultDomain &&
    node.upgradeDomain === current.upgradeDomain &&
    node.nodeType === current.nodeType &&
    formatTaints(node.taints) === formatTaints(current.taints) &&
    (node.agentId ?? node.name) === current.agentId
  );
}

/** The option `machine`, less what the row and its type give, if that is neither CPU nor memory. */
function defaultMachine(
  { sheet, row }: RowReader,
  type: NodeTypeRecord | undefined,
  { machine }: CsvOptions,
): CsvOptions["machine"] {
  if (!machine) return undefined;
  const given = sheet.amountColumns
    .filter((column) => sheet.amount(row, column))
    .map(({ resource }) => resource)
    .concat(Object.keys({ ...type?.capacity, ...type?.machine }));
  if (given.some((resource) => GOVERNED_RESOURCES.includes(resource))) return undefined;
  return Object.fromEntries(Object.entries(machine).filter(([name]) => !given.includes(name)));
}

/** A node that lacks CPU or memory is valid, but that is more likely a gap in the file or the type. */
function warnOfEmptySize(
  { sheet, row }: RowReader,
  name: string,
  node: Entries,
  current: NodeRecord | undefined,
): void {
  for (const resource of GOVERNED_RESOURCES) {
    const isSized = ({ capacity, machine }: Entries): boolean =>
      (capacity[resource] ?? machine[resource]) !== undefined;
    if (isSized(node) || (current && !isSized(current))) continue;
    const column = sheet.amountColumns.find((one) => one.resource === resource);
    if (!column && !current) continue;
    const lack = `${quoted(name)} has no ${resourceNoun(resource)}`;
    sheet.table.report.warning(
      column
        ? `${columnName(column)} is empty, so ${lack}. Fill it in, with 0 if that is meant`
        : `With its new type ${lack}. To keep some, give it in a column ${quoted(resource)}`,
      row.line,
    );
  }
}

function planNode(
  row: RowReader,
  name: string,
  current: NodeRecord | undefined,
  nodeType: string | undefined,
  types: NodeTypes,
  options: CsvOptions,
): RowPlan | undefined {
  const type = types.get(nodeType);
  const kept = entriesKept(current, type, types);
  const capacity = unlessEmpty(row.amounts("capacity", kept?.capacity));
  const machine = unlessEmpty({
    ...row.amounts("machine", kept?.machine),
    ...defaultMachine(row, type, options),
  });
  const state = row.value("state", parseState, current?.state) ?? "active";
  const put = row.command({
    type: "putNode",
    name,
    capacity,
    machine,
    ports: row.ports(current?.ports),
    labels: unlessEmpty(row.labels(kept?.labels)),
    faultDomain: row.text("faultDomain", current?.faultDomain),
    upgradeDomain: row.text("upgradeDomain", current?.upgradeDomain),
    agentId: row.text("agentId", current?.agentId),
    nodeType,
    taints: row
      .value<readonly Taint[]>("taints", unlessNone(parseTaints), current?.taints)
      ?.slice(),
    os: current?.os,
  });
  if (!put || row.failed) return undefined;

  const shed = labelsStillShed(current, put.command, type);
  const entries = withType(put.command, type, shed);
  const hadSize = !current || unlessEmpty({ ...current.capacity, ...current.machine });
  if (hadSize && !unlessEmpty({ ...entries.capacity, ...entries.machine })) {
    const ofType = nodeType ? `, nor does a node type ${quoted(nodeType)} give one` : "";
    row.refuse(
      `${quoted(name)} has no size${ofType}. Give its CPU and memory in columns such as "cpu" and "Memory (GiB)", or set the option machine`,
    );
    return undefined;
  }
  warnOfEmptySize(row, name, entries, current);
  if (current && nodeType && nodeType !== current.nodeType) {
    warnOfSizeKept(row, current, nodeType, entries, types);
  }
  const isChanged = !current || !isSame(put.command, entries, current);
  const commands = [
    isChanged && put,
    isChanged && shed.length > 0 && row.command({ type: "labelNode", node: name, remove: shed }),
    state !== (current?.state ?? "active") &&
      row.command({ type: "setNodeState", node: name, state }),
  ];
  return {
    isNew: !current,
    commands: commands.flatMap((command) => (command ? [["nodes", command] as const] : [])),
  };
}

export function* nodePlanner(
  records: readonly NodeRecord[],
  nodeTypes: readonly NodeTypeRecord[],
  options: CsvOptions,
): Steps<Planner> {
  const types = yield* indexBy(nodeTypes, ({ name }) => name);
  const typeOf = typeReader(nodeTypes);
  const byName = yield* indexBy(records, ({ name }) => name);
  return {
    nameOf: yield* nameReader(byName),
    plan(row, name) {
      const current = byName.get(name);
      return planNode(row, name, current, typeOf(row, current), types, options);
    },
    *missing(isNamed) {
      for (const { name } of records) {
        if (isNamed(name)) continue;
        yield { name, key: name, removal: [["removeNodes", { type: "removeNode", node: name }]] };
      }
    },
  };
}

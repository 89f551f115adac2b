import type { CommandOf } from "@/lib/model/commands";
import { DEFAULT_NODE_PORTS } from "@/lib/model/ports";
import type { NodeRecord } from "@/lib/model/records";
import { GOVERNED_RESOURCES, resourceNoun } from "@/lib/model/resources";
import type { Steps } from "@/lib/model/steps";
import { formatTaints, parseTaints, type Taint } from "@/lib/model/taints";
import { quoted } from "../report";
import { columnName } from "./column-checks";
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

function isSame(node: CommandOf<"putNode">, current: NodeRecord): boolean {
  return (
    sameValues(node.capacity, current.capacity) &&
    sameValues(node.machine, current.machine) &&
    sameValues(node.ports ?? DEFAULT_NODE_PORTS, current.ports) &&
    sameValues(node.labels, current.labels) &&
    node.faultDomain === current.faultDomain &&
    node.upgradeDomain === current.upgradeDomain &&
    node.nodeType === current.nodeType &&
    formatTaints(node.taints) === formatTaints(current.taints) &&
    (node.agentId ?? node.name) === current.agentId
  );
}

/** The option `machine`, less what the row gives, for a row with neither CPU nor memory. */
function defaultMachine({ sheet, row }: RowReader, { machine }: CsvOptions): CsvOptions["machine"] {
  if (!machine) return undefined;
  const given = sheet.amountColumns
    .filter((column) => sheet.amount(row, column))
    .map(({ resource }) => resource);
  if (given.some((resource) => GOVERNED_RESOURCES.includes(resource))) return undefined;
  return Object.fromEntries(Object.entries(machine).filter(([name]) => !given.includes(name)));
}

/** A node that lacks CPU or memory is valid, but an empty cell is more likely a gap in the file. */
function warnOfEmptySize(
  { sheet, row }: RowReader,
  node: CommandOf<"putNode">,
  current: NodeRecord | undefined,
): void {
  for (const resource of GOVERNED_RESOURCES) {
    const isSized = ({
      capacity,
      machine,
    }: Partial<Pick<NodeRecord, "capacity" | "machine">>): boolean =>
      (capacity?.[resource] ?? machine?.[resource]) !== undefined;
    if (isSized(node) || (current && !isSized(current))) continue;
    const column = sheet.amountColumns.find((one) => one.resource === resource);
    if (!column) continue;
    sheet.table.report.warning(
      `${columnName(column)} is empty, so ${quoted(node.name)} has no ${resourceNoun(resource)}. Fill it in, with 0 if that is meant`,
      row.line,
    );
  }
}

function planNode(
  row: RowReader,
  name: string,
  current: NodeRecord | undefined,
  options: CsvOptions,
): RowPlan | undefined {
  const capacity = unlessEmpty(row.amounts("capacity", current?.capacity));
  const machine = unlessEmpty({
    ...row.amounts("machine", current?.machine),
    ...defaultMachine(row, options),
  });
  const state = row.value("state", parseState, current?.state) ?? "active";
  const put = row.command({
    type: "putNode",
    name,
    capacity,
    machine,
    ports: row.ports(current?.ports),
    labels: unlessEmpty(row.labels(current?.labels)),
    faultDomain: row.text("faultDomain", current?.faultDomain),
    upgradeDomain: row.text("upgradeDomain", current?.upgradeDomain),
    agentId: row.text("agentId", current?.agentId),
    nodeType: row.text("nodeType", current?.nodeType),
    taints: row
      .value<readonly Taint[]>("taints", unlessNone(parseTaints), current?.taints)
      ?.slice(),
    os: current?.os,
  });
  if (!put || row.failed) return undefined;

  const hadSize = !current || unlessEmpty({ ...current.capacity, ...current.machine });
  if (hadSize && !capacity && !machine) {
    row.refuse(
      `${quoted(name)} has no size. Give its CPU and memory in columns such as "cpu" and "Memory (GiB)", or set the option machine`,
    );
    return undefined;
  }
  warnOfEmptySize(row, put.command, current);
  const commands = [
    !(current && isSame(put.command, current)) && put,
    state !== (current?.state ?? "active") &&
      row.command({ type: "setNodeState", node: name, state }),
  ];
  return {
    isNew: !current,
    commands: commands.flatMap((command) => (command ? [["nodes", command] as const] : [])),
  };
}

export function* nodePlanner(records: readonly NodeRecord[], options: CsvOptions): Steps<Planner> {
  const byName = yield* indexBy(records, ({ name }) => name);
  return {
    nameOf: yield* nameReader(byName),
    plan: (row, name) => planNode(row, name, byName.get(name), options),
    *missing(isNamed) {
      for (const { name } of records) {
        if (isNamed(name)) continue;
        yield { name, key: name, removal: [["removeNodes", { type: "removeNode", node: name }]] };
      }
    },
  };
}

/** A cluster file's node types, with the machine size that the file cannot give. */
import { type Amounts, publicAmounts } from "@/lib/model/amounts";
import { LIMITS } from "@/lib/model/limits";
import type { NodeTypeRecord } from "@/lib/model/records";
import { commandFrom, type SourcedCommand } from "../commands";
import { quoted } from "../report";
import type { TypeEntry } from "./cluster-file";
import type { Document } from "./element";
import { atMost, MOST_UINT32, Names, numberIn, type NumberRule, wholeFrom } from "./fields";
import type { MetricNames } from "./metrics";
import type { FabricOptions } from "./options";

export interface NodeType {
  readonly record: NodeTypeRecord;
  readonly put: SourcedCommand;
}

/** Service Fabric takes whole numbers, but part of a core has one clear meaning. */
const CORES: NumberRule = {
  ...wholeFrom(0, 1e9),
  decimals: true,
  expected: "a number of cores from 0",
};

function capacityOf({ fields: { report }, capacities }: TypeEntry, metrics: MetricNames): Amounts {
  const names = new Names("The capacity", report);
  return Object.fromEntries(
    atMost(capacities, LIMITS.resourceNames, "capacities", report).flatMap((given) => {
      const resource = metrics.resourceFor(given.name, report, given.line);
      if (resource === undefined || !names.isNew(resource, given.line)) return [];
      const amount = numberIn(
        given,
        resource === "cpu" ? CORES : wholeFrom(0, MOST_UINT32),
        report,
      );
      return amount === undefined ? [] : [[resource, amount]];
    }),
  );
}

export function readNodeType(
  document: Document,
  entry: TypeEntry,
  name: string,
  current: NodeTypeRecord | undefined,
  { machine = {} }: FabricOptions,
  metrics: MetricNames,
): NodeType | undefined {
  const { element, report } = entry.fields;
  const capacity = capacityOf(entry, metrics);
  const lacking = Object.entries(machine).filter(
    ([resource]) => !Object.hasOwn(capacity, resource),
  );
  if (lacking.length < Object.keys(machine).length) {
    const message = `${quoted(name)} has a capacity of its own, and takes the option machine only for what that lacks`;
    report.info(message, element.line);
  }
  for (const child of element.children.filter((one) => /override/i.test(one.name))) {
    report.warning(
      `${quoted(child.name)} of a node type is not modelled, and is left out`,
      child.line,
    );
  }
  const properties = new Names("The placement property", report);
  const labels = entry.properties.filter((one) => properties.isNew(one.name, one.line));
  const put = commandFrom(
    {
      type: "putNodeType",
      name,
      capacity,
      machine: { ...publicAmounts(current?.machine ?? {}), ...Object.fromEntries(lacking) },
      labels: Object.fromEntries(labels.map((one) => [one.name, one.value])),
    },
    document,
    element.line,
  );
  if (put?.command.type !== "putNodeType") return undefined;
  const { capacity: stored = {}, machine: size = {}, labels: set = {} } = put.command;
  return { record: { name, capacity: stored, machine: size, labels: set }, put };
}

/** A cluster file to node types, nodes and settings. */
import { publicAmounts } from "@/lib/model/amounts";
import type { CommandInput } from "@/lib/model/commands";
import type { ClusterReading } from "@/lib/model/fabric-readings";
import { counted, formatNumber, listed } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { ClusterRecords } from "@/lib/model/records";
import { GOVERNED_RESOURCES, resourceNoun } from "@/lib/model/resources";
import { pace, type Steps } from "@/lib/model/steps";
import { commandFrom, restates, Tallies, type SourcedCommand } from "../commands";
import { someOf } from "../report";
import { type ClusterFile, clusterFileOf } from "./cluster-file";
import { type FileSettings, readSettings } from "./cluster-settings";
import { type Document } from "./element";
import { Names } from "./fields";
import type { MetricNames } from "./metrics";
import { type NodeType, readNodeType } from "./node-types";
import { type NodeInput, nodeOf } from "./nodes";
import type { FabricOptions } from "./options";

export interface ClusterImport {
  readonly reading: ClusterReading;
  readonly commands: readonly SourcedCommand[];
  readonly settings: FileSettings["settings"];
  /** What is unlimited on a node that has no figure for it. */
  readonly loadMetrics: readonly string[];
}

interface Planned extends NodeType {
  readonly isChanged: boolean;
  readonly nodes: NodeInput[];
}

/** A type that was refused is still known by name, so that its nodes do not repeat the error. */
type Types = Map<string, Planned | undefined>;

function byName<Item extends { name: string }>(items: readonly Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.name, item]));
}

function* planNodes(
  document: Document,
  file: ClusterFile,
  types: Types,
  existing: ClusterRecords,
  tallies: Tallies,
): Steps<SourcedCommand[]> {
  const [nodes, formerTypes] = [byName(existing.nodes), byName(existing.cluster.nodeTypes)];
  const names = new Names("NodeName", document.report);
  const known = someOf([...types.keys()]);
  const puts: SourcedCommand[] = [];
  for (const entry of file.nodes) {
    const { name, fields } = entry;
    const ref = fields.required("NodeTypeRef");
    if (ref === undefined || !names.isNew(name, fields.element.line)) continue;
    if (!types.has(ref)) fields.refuse("NodeTypeRef", `must name one of the node types: ${known}`);
    const type = types.get(ref);
    if (!type) continue;
    const current = nodes.get(name);
    const formerType = formerTypes.get(current?.nodeType ?? "");
    const input = nodeOf(entry, type.record, file.os, current, formerType);
    const put = commandFrom(input, document, fields.element.line);
    yield;
    if (!put) continue;
    type.nodes.push(input);
    // A change to its type would otherwise overwrite what the node has of its own.
    if (tallies.compare(name, put, current) || type.isChanged) puts.push(put);
  }
  return puts;
}

function typeReading(
  { record, nodes }: Planned,
  detects: boolean,
): ClusterReading["nodeTypes"][number] {
  const { name, labels } = record;
  const [capacity, machine] = [publicAmounts(record.capacity), publicAmounts(record.machine)];
  const unlimited = GOVERNED_RESOURCES.filter((resource) =>
    nodes.some(
      (node) =>
        (node.capacity?.[resource] ?? (detects ? node.machine?.[resource] : undefined)) ===
        undefined,
    ),
  );
  return { name, nodes: nodes.length, capacity, machine, labels, unlimited };
}

function warnOfUnlimited(
  { report }: Document,
  types: ClusterReading["nodeTypes"],
  detects: boolean,
): string[] {
  const unsized = types.filter(({ unlimited }) => unlimited.length > 0);
  const resources = GOVERNED_RESOURCES.filter((one) =>
    unsized.some(({ unlimited }) => unlimited.includes(one)),
  );
  if (unsized.length === 0) return [];
  const remedy = detects
    ? "The file has no machine sizes: give one in the option machine"
    : "AutoDetectAvailableResources is off, so only a capacity on the node type would count";
  const names = someOf(unsized.map(({ name }) => name));
  report.warning(
    `Nodes of ${names} have unlimited ${listed(resources.map(resourceNoun))}. ${remedy}`,
  );
  return resources;
}

function sizeProblem({ types, nodes }: ClusterFile): string | undefined {
  if (types.length === 0) return "The file has no node types";
  if (types.length > LIMITS.nodeTypes)
    return `This is past the limit of ${LIMITS.nodeTypes} node types`;
  if (nodes.length > LIMITS.nodes)
    return `This is past the limit of ${formatNumber(LIMITS.nodes)} nodes`;
  return undefined;
}

export function* readCluster(
  document: Document,
  options: FabricOptions,
  existing: ClusterRecords,
  metrics: MetricNames,
): Steps<ClusterImport | undefined> {
  const { report, root } = document;
  const file = clusterFileOf(document);
  const problem = sizeProblem(file);
  if (problem) return void report.error(problem, root.line);
  const { settings, applied } = readSettings(file.sections, metrics, report);

  const types: Types = new Map();
  const formerTypes = byName(existing.cluster.nodeTypes);
  const names = new Names("The node type", report);
  for (const entry of file.types) {
    const name = entry.fields.required("Name");
    if (name === undefined || !names.isNew(name, entry.fields.element.line)) continue;
    const former = formerTypes.get(name);
    const type = readNodeType(document, entry, name, former, options, metrics);
    types.set(name, type && { ...type, isChanged: !restates(type.put, former), nodes: [] });
    yield;
  }
  const tallies = new Tallies();
  const puts = yield* planNodes(document, file, types, existing, tallies);
  const planned = [...types.values()].filter((type) => type !== undefined);

  const removals: SourcedCommand[] = [];
  const remove = (input: CommandInput): void => {
    const command = options.removeMissing && commandFrom(input, document);
    if (command) removals.push(command);
  };
  const named = byName(file.nodes);
  yield* pace(existing.nodes, ({ name }) => {
    if (named.has(name)) return;
    tallies.add("missing", name);
    remove({ type: "removeNode", node: name });
  });
  for (const nodeType of formerTypes.keys()) {
    if (!types.has(nodeType)) remove({ type: "removeNodeType", nodeType });
  }

  const nodeTypes = planned.map((type) => typeReading(type, settings.detectCapacity));
  const custom = nodeTypes
    .flatMap(({ capacity }) => Object.keys(capacity))
    .filter((resource) => !GOVERNED_RESOURCES.includes(resource));
  if (file.nodes.length === 0) report.warning("The file has node types, but no nodes");
  const counts = `${counted(types.size, "node type")} and ${counted(file.nodes.length, "node")}`;
  report.info(`${counts}: ${tallies.summary(options.removeMissing)}`);
  return {
    reading: {
      file: document.file,
      infrastructure: file.infrastructure,
      nodeTypes,
      settings: applied,
      nodes: tallies.counts,
    },
    commands: [
      ...planned.flatMap(({ put, isChanged }) => (isChanged ? [put] : [])),
      ...puts,
      ...removals,
    ],
    settings,
    loadMetrics: [...warnOfUnlimited(document, nodeTypes, settings.detectCapacity), ...custom],
  };
}

/** The one shape of a ClusterManifest.xml and a ClusterConfig.json. Addresses and certificates are never read. */
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { OperatingSystem } from "@/lib/model/records";
import { CLUSTER_CONFIG } from "./documents";
import { type Attribute, type Document, type Element, elementsAt } from "./element";
import { Fields, wholeFrom } from "./fields";

export interface TypeEntry {
  readonly fields: Fields;
  readonly capacities: readonly Attribute[];
  readonly properties: readonly Attribute[];
}

export interface NodeEntry {
  readonly name: string;
  readonly fields: Fields;
}

export interface Section {
  readonly name: string;
  readonly line: number;
  readonly parameters: readonly Attribute[];
}

export interface ClusterFile {
  readonly infrastructure: string;
  readonly os?: OperatingSystem;
  readonly types: readonly TypeEntry[];
  readonly nodes: readonly NodeEntry[];
  readonly sections: readonly Section[];
}

const SYSTEMS = new Map<string, OperatingSystem>([
  ["WindowsServer", "windows"],
  ["Linux", "linux"],
]);

function itemsOf(from: Element, ...path: string[]): Element[] {
  return elementsAt(from, ...path).flatMap(({ children }) => children);
}

/** JSON gives pairs as the members of an object, and both formats as entries with a name and a value. */
function pairsOf(owner: Fields, lists: readonly Element[]): Attribute[] {
  return lists.flatMap(({ attributes, children }) => [
    ...attributes,
    ...children.flatMap((entry) => {
      const fields = owner.of(entry);
      const name = fields.required("Name");
      return name ? [{ name, value: fields.value("Value")?.value ?? "", line: entry.line }] : [];
    }),
  ]);
}

function typeEntry(fields: Fields): TypeEntry {
  const pairs = (name: string): Attribute[] => pairsOf(fields, elementsAt(fields.element, name));
  return { fields, capacities: pairs("Capacities"), properties: pairs("PlacementProperties") };
}

function listedNode(fields: Fields): NodeEntry[] {
  const name = fields.required("NodeName");
  return name === undefined ? [] : [{ name, fields }];
}

/** Named as Azure names the machines of a scale set. */
function nodesOfRoles(roles: readonly Fields[]): NodeEntry[] {
  const nodes: NodeEntry[] = [];
  for (const fields of roles) {
    const role = fields.text("RoleName") ?? fields.text("NodeTypeRef");
    const count = fields.number("RoleNodeCount", wholeFrom(0)) ?? 0;
    if (nodes.length + count > LIMITS.nodes) {
      fields.refuse(
        "RoleNodeCount",
        `that is past the limit of ${formatNumber(LIMITS.nodes)} nodes`,
      );
      return [];
    }
    for (let at = 0; at < count; at++) nodes.push({ name: `_${role}_${at}`, fields });
  }
  return nodes;
}

export function clusterFileOf({ root, report }: Document): ClusterFile {
  const top = new Fields(root, report);
  const each = (from: Element, ...path: string[]): Fields[] =>
    itemsOf(from, ...path).map((element) => top.of(element));
  const isConfig = root.name === CLUSTER_CONFIG;
  // Early versions of the JSON have no `properties` around these.
  const holders = [root, ...elementsAt(root, "properties")];
  const types = holders.flatMap((holder) => each(holder, "NodeTypes")).map(typeEntry);
  const sections = holders
    .flatMap((holder) => each(holder, "FabricSettings"))
    .map((fields): Section => {
      const { element } = fields;
      const lists = isConfig ? elementsAt(element, "parameters") : [{ ...element, attributes: [] }];
      return {
        name: fields.required("Name") ?? "",
        line: element.line,
        parameters: pairsOf(top, lists),
      };
    });
  if (isConfig) {
    const nodes = each(root, "nodes").flatMap(listedNode);
    return { infrastructure: "standalone", os: "windows", types, nodes, sections };
  }
  const [site] = itemsOf(root, "Infrastructure");
  const nodes = site
    ? [...each(site, "NodeList").flatMap(listedNode), ...nodesOfRoles(each(site, "Roles"))]
    : [];
  return {
    infrastructure: site?.name ?? "none",
    os: SYSTEMS.get(site?.name ?? ""),
    types,
    nodes,
    sections,
  };
}

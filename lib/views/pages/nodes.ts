import type { FindingKind } from "@/lib/engine/findings/finding";
import { nodeFindings } from "@/lib/engine/findings/nodes";
import { inactiveNodes, nodeAccount, resourceNames } from "@/lib/engine/read";
import type { ClusterState, NodeBook } from "@/lib/engine/state";
import { LABEL_GROUP } from "@/lib/model/lists";
import { compareText } from "@/lib/model/order";
import type { NodeState } from "@/lib/model/records";
import { groupKey, groupOf, listNodes, nodeLoad } from "../api/nodes";
import { type PageQuery, sortOf } from "../query";
import { type TablePage, tablePageOf } from "../select";
import { type Load, nodeLoadOf } from "./load";
import { nodesByName } from "./name-order";
import { paletteOf } from "./palette";

/** With more groups than this, their headings would outweigh the picture. */
const HEAT_GROUPS = 24;
const LABELS_OFFERED = 30;
/** Fewer than other tables have, since a row is two lines high and the map stands above them. */
const NODES_PER_PAGE = 25;

export interface NodeRow {
  readonly name: string;
  readonly state: NodeState;
  readonly faultDomain: string | undefined;
  readonly group: string | undefined;
  readonly tasks: number;
  readonly loads: readonly Load[];
}

/** Parallel lists, which keep 5,000 nodes small on the wire. */
export interface HeatGroup {
  readonly label: string | undefined;
  readonly names: readonly string[];
  /** Whole percents of capacity, or the node's state where it is not active or lacks the resource. */
  readonly cells: readonly (number | Exclude<NodeState, "active"> | "none")[];
}

export interface NodesView {
  readonly resources: readonly string[];
  /** Of the whole cluster. */
  readonly counts: Readonly<Record<"nodes" | "inactive" | "overfull" | "overcommitted", number>>;
  readonly groupings: readonly { value: string; label: string }[];
  readonly heat: readonly HeatGroup[];
  readonly table: TablePage<NodeRow>;
}

/** Never 0 or 100 unless it is exactly so, since those are the edges of the map's bands. */
function wholePercent(load: number): number {
  const percent = Math.min(9_999, Math.round(load * 100));
  if (load > 1) return Math.max(101, percent);
  return load === 0 || load === 1 ? percent : Math.max(1, Math.min(99, percent));
}

function heatOf(nodes: readonly NodeBook[], { group, show }: PageQuery): HeatGroup[] {
  const { column, resource } = sortOf({ sort: show });
  const cellOf = (node: NodeBook): HeatGroup["cells"][number] => {
    if (node.record.state !== "active") return node.record.state;
    const load = nodeLoad(node, column === "limits" ? "limits" : "requested", resource);
    const lacks = resource !== "" && load === 0 && nodeAccount(node, resource).capacity === 0;
    return lacks ? "none" : wholePercent(load);
  };
  const groups = new Map<string | undefined, NodeBook[]>();
  for (const node of nodes) {
    const label = group === undefined ? undefined : groupOf(node.record, group);
    if (!groups.get(label)?.push(node)) groups.set(label, [node]);
  }
  const sorted = [...groups].sort(([one = ""], [two = ""]) =>
    compareText(groupKey(one), groupKey(two)),
  );
  const asOne = (): [undefined, NodeBook[]][] => [
    [undefined, sorted.flatMap(([, members]) => members)],
  ];
  return (groups.size > HEAT_GROUPS ? asOne() : sorted).map(([label, members]) => ({
    label,
    names: members.map(({ record }) => record.name),
    cells: members.map(cellOf),
  }));
}

function groupingsOf(nodes: readonly NodeBook[]): NodesView["groupings"] {
  const labels = new Set<string>();
  for (const { record } of nodes) for (const key in record.labels) labels.add(key);
  const has = (field: "faultDomain" | "upgradeDomain" | "nodeType"): boolean =>
    nodes.some(({ record }) => record[field] !== undefined);
  return [
    { value: "state", label: "State" },
    ...(has("faultDomain") ? [{ value: "faultDomain", label: "Fault domain" }] : []),
    ...(has("upgradeDomain") ? [{ value: "upgradeDomain", label: "Upgrade domain" }] : []),
    ...(has("nodeType") ? [{ value: "nodeType", label: "Node type" }] : []),
    ...[...labels]
      .sort(compareText)
      .slice(0, LABELS_OFFERED)
      .map((key) => ({ value: LABEL_GROUP + key, label: `Label: ${key}` })),
  ];
}

export function nodesView(state: ClusterState, query: PageQuery): NodesView {
  const [resources, palette, all] = [resourceNames(state), paletteOf(state), nodesByName(state)];
  const listing = listNodes(state, query);
  // The map keeps each node in its place however the table is sorted.
  const passing = listing.rows.length < all.length && new Set(listing.rows);
  const byName = passing ? all.filter((node) => passing.has(node)) : all;
  const findings = all.map((node) => nodeFindings(state, node));
  const having = (finding: FindingKind): number =>
    findings.filter((ofNode) => ofNode.some(({ kind }) => kind === finding)).length;
  return {
    resources,
    counts: {
      nodes: all.length,
      inactive: inactiveNodes(state).length,
      overfull: having("requests-over-capacity"),
      overcommitted: having("limits-over-capacity"),
    },
    groupings: groupingsOf(all),
    heat: heatOf(byName, query),
    table: tablePageOf(
      byName,
      listing.ordering,
      query.page,
      (node) => ({
        name: node.record.name,
        state: node.record.state,
        faultDomain: node.record.faultDomain,
        group: query.group === undefined ? undefined : groupOf(node.record, query.group),
        tasks: node.tasks.size,
        loads: resources.map((resource) => nodeLoadOf(state, node, resource, palette, true)),
      }),
      NODES_PER_PAGE,
    ),
  };
}

import { resourceNames } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { LIMITS } from "@/lib/model/limits";
import type { NodeTypeRecord } from "@/lib/model/records";
import { compareResources } from "@/lib/model/resources";
import type { Settings } from "@/lib/model/settings";
import { byName } from "./shell";

export interface NodeTypeRow {
  readonly record: NodeTypeRecord;
  /** False for one that only its nodes name. */
  readonly isDefined: boolean;
  readonly nodes: number;
}

export interface SettingsView {
  readonly settings: Settings;
  readonly resources: readonly string[];
  readonly nodeTypes: readonly NodeTypeRow[];
}

export function settingsView(state: ClusterState): SettingsView {
  const { settings, nodeTypes } = state.cluster;
  const defined = new Map(nodeTypes.map((type) => [type.name, type]));
  const counts = new Map(nodeTypes.map(({ name }) => [name, 0]));
  for (const { record } of state.nodes.values()) {
    if (record.nodeType) counts.set(record.nodeType, (counts.get(record.nodeType) ?? 0) + 1);
  }
  const resources = new Set([...resourceNames(state), ...Object.keys(settings.metrics)]);
  return {
    settings,
    resources: [...resources].sort(compareResources),
    nodeTypes: [...counts]
      .map(([name, nodes]) => ({
        record: defined.get(name) ?? { name, capacity: {}, machine: {}, labels: {} },
        isDefined: defined.has(name),
        nodes,
      }))
      .sort((one, two) => byName(one.record, two.record))
      .slice(0, 2 * LIMITS.nodeTypes),
  };
}

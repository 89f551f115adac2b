import { propertyOf } from "@/lib/engine/eligibility";
import type { ClusterState } from "@/lib/engine/state";
import { quoted, Report } from "@/lib/formats/report";
import type { ConstraintUse } from "@/lib/formats/service-fabric/import";
import { parseConstraint, propertiesIn } from "@/lib/model/constraint";
import { listed } from "@/lib/model/format";
import type { Diagnostic } from "@/lib/model/imports";
import type { NodeRecord } from "@/lib/model/records";

/** One node that has every property that any node has. */
function everyProperty(state: ClusterState): NodeRecord | undefined {
  const records = state.nodes.values().map(({ record }) => record);
  const labels = Object.fromEntries(records.flatMap((record) => Object.entries(record.labels)));
  return (
    records[0] && {
      ...records.reduce((all, one) => Object.assign(all, one), { ...records[0] }),
      labels,
    }
  );
}

/** Service Fabric refuses such a service. Here it waits, since the nodes may come later. */
export function unknownProperties(
  uses: readonly ConstraintUse[],
  state: ClusterState,
): Diagnostic[] {
  if (uses.length === 0) return [];
  const report = new Report();
  const node = everyProperty(state);
  for (const { service, constraint, file, line } of uses) {
    const parsed = parseConstraint(constraint);
    const unknown = propertiesIn(parsed.ok ? parsed.value : undefined).filter(
      (property) => !node || propertyOf(node, property) === undefined,
    );
    if (unknown.length === 0) continue;
    const message = `The constraint of ${quoted(service)} names ${listed(unknown.map(quoted))}, which no node has, so its tasks wait`;
    report.about(file).warning(message, line);
  }
  return report.diagnostics();
}

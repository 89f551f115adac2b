/** Service Fabric's files, and what only the cluster that they leave can tell of them. */
import { meetsConstraint, propertyOf } from "@/lib/engine/eligibility";
import type { ClusterState } from "@/lib/engine/state";
import { quoted, Report } from "@/lib/formats/report";
import { type ConstraintUse, readFabricImport } from "@/lib/formats/service-fabric/import";
import { parseConstraint, propertiesIn } from "@/lib/model/constraint";
import { isFabric } from "@/lib/model/file-kinds";
import { listed } from "@/lib/model/format";
import type { Diagnostic } from "@/lib/model/imports";
import type { NodeRecord } from "@/lib/model/records";
import type { CommandReader } from "./import-reader";

const APPLICATION_OPTIONS = ["application", "parameterFile", "parameters"] as const;

/** Each may take a look at every node. */
const MOST_MATCHED = 100;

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

/** A warning only, since the nodes may come later. A service on every node would not even show as waiting. */
function unmetConstraints(uses: readonly ConstraintUse[], state: ClusterState): Diagnostic[] {
  if (uses.length === 0) return [];
  const report = new Report();
  const node = everyProperty(state);
  const nodes = state.nodes.values();
  const met = new Map<string, boolean>();
  for (const { service, constraint, file, line } of uses) {
    const parsed = parseConstraint(constraint);
    const unknown = propertiesIn(parsed.ok ? parsed.value : undefined).filter(
      (property) => !node || propertyOf(node, property) === undefined,
    );
    if (!met.has(constraint) && met.size < MOST_MATCHED) {
      const rules = { constraint };
      met.set(
        constraint,
        nodes.some(({ record }) => meetsConstraint(rules, record)),
      );
    }
    if (met.get(constraint) ?? unknown.length === 0) continue;
    const fault =
      unknown.length > 0
        ? `names ${listed(unknown.map(quoted))}, which no node has`
        : "is met by no node";
    const message = `The constraint of ${quoted(service)} ${fault}, so nothing of it is placed`;
    report.about(file).warning(message, line);
  }
  return report.diagnostics();
}

export const fabricReader: CommandReader = {
  pick: (sources) => sources.filter(({ format }) => isFabric(format)),
  *read(sources, options, existing) {
    const { reading, constraints, ...read } = yield* readFabricImport(sources, options, existing);
    const { application, parameterFiles, parameters } = reading;
    return {
      ...read,
      options: ["role", "machine", "removeMissing", ...(application ? APPLICATION_OPTIONS : [])],
      reply: { serviceFabric: reading },
      ifRefused: { serviceFabric: { parameterFiles, parameters } },
      review: (after) => unmetConstraints(constraints, after),
    };
  },
};

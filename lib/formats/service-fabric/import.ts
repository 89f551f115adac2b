/** Service Fabric's files to the commands that make a cluster match them. See docs/service-fabric.md. */
import { isDeepStrictEqual } from "node:util";
import type { FabricReading } from "@/lib/model/fabric-readings";
import { listed } from "@/lib/model/format";
import type { Diagnostic } from "@/lib/model/imports";
import type { ClusterRecords } from "@/lib/model/records";
import type { Settings } from "@/lib/model/settings";
import type { Steps } from "@/lib/model/steps";
import { commandFrom, type SourcedCommand } from "../commands";
import { checkOptions } from "../options";
import { Report } from "../report";
import type { SortedFile } from "../upload";
import { type ConstraintUse, readApplication } from "./application";
import { readCluster } from "./cluster";
import { type Documents, readDocuments } from "./documents";
import type { Document } from "./element";
import { MetricNames } from "./metrics";
import type { FabricOptions } from "./options";

export type { ConstraintUse, FabricOptions };

export interface FabricImport {
  /** Empty when any diagnostic is an error. */
  readonly commands: readonly SourcedCommand[];
  readonly diagnostics: readonly Diagnostic[];
  readonly reading: FabricReading;
  readonly constraints: readonly ConstraintUse[];
}

function checkCompany({ applications, services, parameters, clusters }: Documents): void {
  const kinds = { "application manifest": applications, "cluster file": clusters };
  for (const [kind, [first, ...others]] of Object.entries(kinds)) {
    for (const { report } of others) {
      report.error(
        `An import takes one ${kind}, and this differs from ${first?.file}. Import them one at a time`,
      );
    }
  }
  const [orphan] = applications.length === 0 ? [...services, ...parameters] : [];
  orphan?.report.error("This is part of an application. Add its ApplicationManifest.xml");
}

function settingsCommands(
  wanted: Partial<Settings>,
  loadMetrics: readonly string[],
  { cluster }: ClusterRecords,
  source: Document,
): SourcedCommand[] {
  const all = {
    ...wanted,
    loadMetrics: [...new Set([...cluster.settings.loadMetrics, ...loadMetrics])],
  };
  const changed = Object.entries(all).filter(
    ([name, value]) => !isDeepStrictEqual(value, cluster.settings[name as keyof Settings]),
  );
  if (changed.length === 0) return [];
  source.report.info(
    `This changes the cluster's settings: ${listed(changed.map(([name]) => name))}`,
  );
  const command = commandFrom(
    { type: "updateSettings", settings: Object.fromEntries(changed) },
    source,
  );
  return command ? [command] : [];
}

/** Bad input never throws: it gives errors among the diagnostics, and no commands. */
export function* readFabricImport(
  files: readonly SortedFile[],
  options: FabricOptions,
  existing: ClusterRecords,
): Steps<FabricImport> {
  const report = new Report();
  const { role, machine } = options;
  checkOptions(
    { role, machine, application: options.application },
    report.about(files[0]?.name ?? ""),
  );
  const documents = yield* readDocuments(files, report);
  if (!report.failed) checkCompany(documents);
  const parameterFiles = documents.parameters.map(({ file }) => file);
  const refused = (parameters: FabricReading["parameters"] = []): FabricImport => ({
    commands: [],
    diagnostics: report.diagnostics().filter(({ severity }) => severity !== "info"),
    reading: { parameterFiles, parameters },
    constraints: [],
  });
  const [[description], [manifest]] = [documents.clusters, documents.applications];
  const source = description ?? manifest;
  if (report.failed || !source) return refused();

  const metrics = new MetricNames();
  const cluster = description && (yield* readCluster(description, options, existing, metrics));
  const application =
    manifest && (yield* readApplication(manifest, documents, options, existing.workloads, metrics));
  const loadMetrics = [...(cluster?.loadMetrics ?? []), ...(application?.loadMetrics ?? [])];
  const settings = settingsCommands(cluster?.settings ?? {}, loadMetrics, existing, source);
  const { parameters = [], constraints = [] } = application ?? {};
  if (report.failed) return refused(parameters);
  return {
    commands: [...settings, ...(cluster?.commands ?? []), ...(application?.commands ?? [])],
    diagnostics: report.diagnostics(),
    reading: {
      parameterFiles,
      parameters,
      application: application?.reading,
      cluster: cluster?.reading,
    },
    constraints,
  };
}

/** An application manifest, with its service manifests and parameters, to workloads. */
import type {
  ApplicationReading,
  PackageReading,
  ParameterReading,
} from "@/lib/model/fabric-readings";
import { counted, formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { WorkloadRecord } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import type { SourcedCommand } from "../commands";
import { quoted, someOf } from "../report";
import { nameApplication } from "./application-name";
import type { Documents } from "./documents";
import { type Document, elementsAt } from "./element";
import { Fields } from "./fields";
import { governanceOf, memoryOf } from "./governance";
import type { MetricNames } from "./metrics";
import { readPackages, type ServicePackage } from "./packages";
import { chooseParameterFile, Parameters } from "./parameters";
import type { FabricOptions } from "./options";
import { readServices, type Service } from "./services";
import { noteUnmodelled } from "./unmodelled";
import { oneReplicaOf, planWorkloads } from "./workloads";

/** A constraint, for checking against the nodes that the import leaves. */
export interface ConstraintUse {
  readonly service: string;
  readonly constraint: string;
  readonly file: string;
  readonly line: number;
}

export interface ApplicationImport {
  readonly reading: ApplicationReading;
  readonly parameters: ParameterReading[];
  readonly commands: readonly SourcedCommand[];
  readonly constraints: readonly ConstraintUse[];
  readonly loadMetrics: readonly string[];
}

function packageReading(one: ServicePackage): PackageReading {
  return {
    name: one.name,
    hasManifest: one.manifest !== undefined,
    cpu: governanceOf(one.policy.cpu),
    memory: governanceOf(memoryOf(one)),
    codePackages: one.code.map(({ name, host }) => ({ name, host })),
  };
}

function isWithinLimits({ root, report }: Document): boolean {
  const lists = [
    elementsAt(root, "ServiceManifestImport"),
    elementsAt(root, "DefaultServices", "Service"),
  ];
  const [extra] = lists.flatMap((list) => list[LIMITS.services] ?? []);
  const message = `This is past the limit of ${formatNumber(LIMITS.services)} services or packages in an application`;
  if (extra) report.error(message, extra.line);
  return !extra;
}

function whatRuns(
  { root, report }: Document,
  packages: readonly ServicePackage[],
  services: readonly Service[],
): readonly Service[] {
  if (elementsAt(root, "DefaultServices", "Service").length === 0) {
    if (packages.length === 0)
      report.error("The manifest has no <ServiceManifestImport>", root.line);
    else report.info("The manifest has no default services, so each package gets one replica");
    return packages.map(oneReplicaOf);
  }
  const hosts = new Set(services.map(({ host }) => host));
  const idle = packages.filter((one) => !hosts.has(one)).map(({ name }) => name);
  if (idle.length > 0 && !hosts.has(undefined)) {
    report.info(`No default service runs in ${someOf(idle)}, so nothing is placed for that`);
  }
  return services;
}

/** Undefined if it could not be read at all. Any other fault is only in the report. */
export function* readApplication(
  manifest: Document,
  documents: Documents,
  options: FabricOptions,
  workloads: readonly WorkloadRecord[],
  metrics: MetricNames,
): Steps<ApplicationImport | undefined> {
  const { file, root, report } = manifest;
  const chosen = chooseParameterFile(documents.parameters, options.parameterFile, report);
  if (chosen === undefined || !isWithinLimits(manifest)) return undefined;
  const parameters = new Parameters(manifest);
  if (chosen) parameters.readFile(chosen);
  parameters.override(options.parameters ?? {});

  const fields = new Fields(root, report, parameters.substitute);
  const type = fields.required("ApplicationTypeName") ?? "unnamed";
  const packages = yield* readPackages(fields, documents.services);
  const services = yield* readServices(fields, packages, metrics);
  const running = whatRuns(manifest, packages, services);
  noteUnmodelled(manifest, packages);

  const existing = new Map<string, WorkloadRecord>();
  yield* pace(workloads, (record) => existing.set(record.name, record));
  const name = nameApplication({
    ...{ manifest, type, chosen, existing, option: options.application },
    parameterFiles: documents.parameters,
    members: running.map(({ reading }) => reading.name),
  });
  const { commands, tallies } = yield* planWorkloads(manifest, name, running, existing, options);
  const summary = `${counted(running.length, "workload")}: ${tallies.summary(options.removeMissing)}`;
  report.info(
    `The application ${quoted(name)}${chosen ? `, by ${chosen.file},` : ""} has ${summary}`,
  );

  const readings = services.map(({ reading }) => reading);
  return {
    reading: {
      ...{ file, name, type, version: fields.text("ApplicationTypeVersion") ?? "" },
      parameterFile: chosen?.file,
      packages: packages.map(packageReading),
      services: readings,
      workloads: tallies.counts,
    },
    parameters: parameters.inUse(),
    commands,
    constraints: services.flatMap(({ reading: { name: service, constraint }, line }) =>
      constraint ? [{ service, constraint, file, line }] : [],
    ),
    loadMetrics: readings.flatMap(({ loadMetrics }) => loadMetrics.map(({ resource }) => resource)),
  };
}

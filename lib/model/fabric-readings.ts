/** What an import says it understood of Service Fabric's files. Amounts are in cores and MiB. */
import { z } from "zod";
import { talliesSchema } from "./readings";
import { HOSTS } from "./records";

/** The `parameterFile` that asks for the manifest's own defaults. */
export const NO_PARAMETER_FILE = "none";

const amounts = z.record(z.string(), z.number());

const governance = z.object({
  mode: z.enum(["Ungoverned", "RequestsOnly", "LimitsOnly", "RequestsAndLimits"]),
  request: z.number(),
  limit: z.number().optional(),
});
export type Governance = z.output<typeof governance>;

const servicePackage = z.object({
  name: z.string(),
  hasManifest: z.boolean(),
  cpu: governance,
  memory: governance,
  codePackages: z.array(z.object({ name: z.string(), host: z.enum(HOSTS).optional() })),
});
export type PackageReading = z.output<typeof servicePackage>;

const service = z.object({
  name: z.string(),
  type: z.string(),
  package: z.string().optional(),
  kind: z.enum(["stateless", "stateful"]),
  activation: z.enum(["SharedProcess", "ExclusiveProcess"]),
  partitionScheme: z.enum(["Singleton", "UniformInt64", "Named"]),
  partitions: z.int(),
  replicas: z.int().describe("Of each partition. -1 is one on every node."),
  minReplicas: z.int().optional(),
  constraint: z.string().optional(),
  loadMetrics: z.array(
    z.object({
      name: z.string(),
      resource: z.string(),
      load: z.number().describe("Of an instance or a secondary."),
      primaryLoad: z.number().optional(),
    }),
  ),
});
export type ServiceReading = z.output<typeof service>;

const application = z.object({
  file: z.string(),
  name: z.string().describe("The first part of each of its workloads' names."),
  type: z.string(),
  version: z.string(),
  parameterFile: z.string().optional(),
  packages: z.array(servicePackage),
  services: z.array(service),
  workloads: talliesSchema,
});
export type ApplicationReading = z.output<typeof application>;

const cluster = z.object({
  file: z.string(),
  infrastructure: z.string(),
  nodeTypes: z.array(
    z.object({
      name: z.string(),
      nodes: z.int(),
      capacity: amounts,
      machine: amounts,
      labels: z.record(z.string(), z.string()),
      unlimited: z.array(z.string()).describe("Of CPU and memory, what a node has no figure for."),
    }),
  ),
  settings: z
    .array(z.object({ section: z.string(), name: z.string(), value: z.string() }))
    .describe("Those of the file that take effect."),
  nodes: talliesSchema,
});
export type ClusterReading = z.output<typeof cluster>;

const parameter = z.object({
  name: z.string(),
  value: z.string(),
  source: z.enum(["default", "file", "option"]),
});
export type ParameterReading = z.output<typeof parameter>;

export const fabricReadingSchema = z
  .object({
    parameterFiles: z.array(z.string()).describe("What the option `parameterFile` can name."),
    parameters: z.array(parameter).describe("Only those that bear on a workload."),
    application: application.optional(),
    cluster: cluster.optional(),
  })
  .meta({
    id: "ServiceFabricReading",
    description: "A refusal has only the parameter files and the parameters.",
  });
export type FabricReading = z.output<typeof fabricReadingSchema>;

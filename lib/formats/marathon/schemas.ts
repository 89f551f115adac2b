/** Marathon's apps and pods, with its defaults. Only what bears on resources or placement is read. */
import { z } from "zod";
import { UNLIMITED } from "@/lib/model/amounts";
import { roleField } from "@/lib/model/fields";
import { membersOf } from "../documents";
import { double, message } from "../mesos/protobuf";
import { constraintSchema } from "./constraints";

/** What people write for a field, which Marathon would pass over and so give the default. */
const SLIPS = new Map([
  ["cpu", "cpus"],
  ["memory", "mem"],
  ["gpu", "gpus"],
  ["replicas", "instances"],
  ["instance", "instances"],
  ["constraint", "constraints"],
  ["limits", "resourceLimits"],
]);

function checked<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const byLetters = new Map(Object.keys(shape).map((key) => [key.toLowerCase(), key]));
  return z.preprocess((input, context) => {
    for (const key of Object.keys(membersOf(input))) {
      const letters = key.toLowerCase().replace(/[\s_-]/g, "");
      const meant = byLetters.get(letters) ?? SLIPS.get(letters) ?? key;
      if (meant !== key && Object.hasOwn(shape, meant))
        context.addIssue(`Write "${meant}", not "${key}"`);
    }
    return input;
  }, message(shape));
}

const amount = double.pipe(z.number().min(0, "An amount cannot be negative"));
const count = double.pipe(z.int("This is a whole number").min(0, "This cannot be negative"));
const port = double.pipe(z.int().min(0).max(65_535, "A port is from 0 to 65535"));
const limit = z.union([z.literal(UNLIMITED), amount], 'A limit is a number, or "unlimited"');

const limits = checked({ cpus: limit.optional(), mem: limit.optional() }).default({});
const volumes = z
  .array(
    message({ persistent: message({ size: amount }).optional(), external: z.unknown().optional() }),
  )
  .default([]);
const mappings = z.array(message({ hostPort: port.optional() })).optional();
const labels = message({ DCOS_PACKAGE_FRAMEWORK_NAME: z.string().optional() }).default({});
const networks = z.array(message({ mode: z.string().default("container") })).default([]);
const placement = {
  constraints: z.array(constraintSchema).default([]),
  acceptedResourceRoles: z.array(roleField).optional(),
};

function resources(
  cpus: number,
  mem: number,
  disk: number,
): {
  [Name in "cpus" | "mem" | "disk" | "gpus"]: z.ZodType<number>;
} {
  return {
    cpus: amount.default(cpus),
    mem: amount.default(mem),
    disk: amount.default(disk),
    gpus: count.default(0),
  };
}

export const appSchema = checked({
  id: z.string(),
  instances: count.default(1),
  ...resources(1, 128, 0),
  resourceLimits: limits,
  role: roleField.optional(),
  ...placement,
  labels,
  networks,
  ipAddress: z.unknown().optional(),
  ports: z.array(port).optional(),
  portDefinitions: z.array(message({ port: port.default(0) })).optional(),
  requirePorts: z.boolean().default(false),
  container: message({
    portMappings: mappings,
    docker: message({ network: z.string().optional(), portMappings: mappings }).optional(),
    volumes,
  }).optional(),
});
export type App = z.output<typeof appSchema>;

export const podSchema = checked({
  id: z.string(),
  role: roleField.optional(),
  labels,
  volumes,
  scaling: checked({ kind: z.string().optional(), instances: count.default(1) }).default({
    instances: 1,
  }),
  scheduling: message({ placement: checked(placement).optional() }).optional(),
  executorResources: checked(resources(0.1, 32, 10)).default({
    cpus: 0.1,
    mem: 32,
    disk: 10,
    gpus: 0,
  }),
  containers: z
    .array(
      checked({
        name: z.string(),
        resources: checked({ ...resources(0, 0, 0), cpus: amount, mem: amount }),
        resourceLimits: limits,
        endpoints: mappings,
      }),
    )
    .min(1, "A pod needs a container"),
});
export type Pod = z.output<typeof podSchema>;

export const groupSchema = checked({
  id: z.string().optional(),
  enforceRole: z.boolean().default(false),
  apps: z.array(z.unknown()).default([]),
  pods: z.array(z.unknown()).default([]),
  groups: z.array(z.unknown()).default([]),
});

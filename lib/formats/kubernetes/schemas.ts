/** The fields that we read of each kind. All others, which may hold secrets, are dropped here. */
import { z } from "zod";
import { labelsField, nameField } from "@/lib/model/fields";
import { SCOPE_OPERATORS } from "@/lib/model/reported";
import { TAINT_EFFECTS } from "@/lib/model/taints";
import { quantitiesField, quantitiesOf, writtenField } from "./quantity";

/** Go writes an empty list or map as null, or not at all. */
function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

function part<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess((given) => given ?? {}, z.object(shape));
}

const text = z
  .string()
  .nullish()
  .transform((given) => given || undefined);
const optionalName = text.pipe(nameField.optional());
const texts = z
  .record(z.string(), z.string())
  .nullish()
  .transform((given) => given ?? {});
const isGiven = z
  .unknown()
  .optional()
  .transform((given) => given !== undefined && given !== null);

const time = text.transform((given, context) => {
  const at = given === undefined ? undefined : Date.parse(given);
  if (Number.isNaN(at) || (given && !/^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:\d\d)$/.test(given))) {
    context.addIssue("A time is written as 2031-05-30T17:00:00Z");
  }
  return at && Math.max(0, at);
});

const namespaceName = z
  .string()
  .regex(/^[a-z\d][a-z\d-]{0,62}$/, "This is not the name of a namespace");
const named = { name: nameField, resourceVersion: text };
const namespaced = { ...named, namespace: namespaceName.default("default") };
const conditions = list(z.object({ type: z.string(), status: text, reason: text }));

export const nodeSchema = z.object({
  metadata: z.object({ ...named, labels: texts.pipe(labelsField) }),
  spec: part({
    unschedulable: z.boolean().nullish(),
    taints: list(z.object({ key: z.string(), value: text, effect: z.enum(TAINT_EFFECTS) })),
  }),
  status: part({ allocatable: quantitiesField, capacity: quantitiesField, conditions }),
});

export const namespaceSchema = z.object({
  metadata: z.object({ ...named, name: namespaceName, labels: texts }),
});

const resources = part({ requests: quantitiesField, limits: quantitiesField });

const container = z.object({
  name: nameField,
  resources,
  restartPolicy: text,
  ports: list(z.object({ hostPort: z.number().nullish() })),
});
export type Container = z.output<typeof container>;

const requirement = z.object({
  key: z.string(),
  operator: z.enum([...SCOPE_OPERATORS, "Gt", "Lt"]),
  values: list(z.string()),
});
export type Requirement = z.output<typeof requirement>;

const neighbours = list(z.object({ namespaces: list(z.string()), namespaceSelector: isGiven }));
const podAffinity = part({
  requiredDuringSchedulingIgnoredDuringExecution: neighbours,
  preferredDuringSchedulingIgnoredDuringExecution: list(
    z.object({
      podAffinityTerm: part({ namespaces: list(z.string()), namespaceSelector: isGiven }),
    }),
  ),
}).optional();

const podSpecSchema = z.object({
  containers: z.array(container).min(1, "A pod has at least one container"),
  initContainers: list(container),
  resources,
  overhead: quantitiesField,
  nodeName: optionalName,
  nodeSelector: texts,
  affinity: z
    .object({
      nodeAffinity: part({
        requiredDuringSchedulingIgnoredDuringExecution: z
          .object({
            nodeSelectorTerms: list(
              z.object({ matchExpressions: list(requirement), matchFields: list(requirement) }),
            ),
          })
          .nullish(),
      }),
      podAffinity,
      podAntiAffinity: podAffinity,
    })
    .nullish(),
  tolerations: list(
    z.object({
      key: text,
      operator: text,
      value: text,
      effect: text.pipe(z.enum(TAINT_EFFECTS).optional()),
    }),
  ),
  topologySpreadConstraints: list(z.object({ whenUnsatisfiable: text })),
  volumes: list(z.object({ persistentVolumeClaim: isGiven, ephemeral: isGiven })),
  resourceClaims: list(isGiven),
  schedulingGates: list(z.object({ name: nameField })),
  schedulerName: text,
  priorityClassName: optionalName,
  runtimeClassName: text,
  activeDeadlineSeconds: isGiven,
  hostNetwork: z.boolean().nullish(),
});
export type PodSpec = z.output<typeof podSpecSchema>;

const containerStatuses = list(
  z.object({
    name: z.string(),
    allocatedResources: quantitiesField,
    resources: resources.optional(),
  }),
);

export const podSchema = z.object({
  metadata: z.object({
    ...namespaced,
    labels: part({ "pod-template-hash": text }),
    annotations: part({ "kubernetes.io/config.mirror": isGiven }),
    ownerReferences: list(
      z.object({ kind: nameField, name: nameField, controller: z.boolean().nullish() }),
    ),
    creationTimestamp: time,
    deletionTimestamp: time,
    deletionGracePeriodSeconds: z.number().nullish(),
  }),
  spec: podSpecSchema,
  status: part({
    phase: text,
    startTime: time,
    nominatedNodeName: optionalName,
    conditions,
    containerStatuses,
    initContainerStatuses: containerStatuses,
  }),
});
export type Pod = z.output<typeof podSchema>;

export const quotaSchema = z.object({
  metadata: z.object(namespaced),
  spec: part({
    hard: writtenField,
    scopes: list(nameField),
    scopeSelector: part({
      matchExpressions: list(
        z.object({
          scopeName: nameField,
          operator: z.enum(SCOPE_OPERATORS),
          values: list(nameField),
        }),
      ),
    }),
  }),
  status: part({ hard: writtenField, used: quantitiesField }),
});

export const limitRangeSchema = z.object({
  metadata: z.object(namespaced),
  spec: part({
    limits: list(
      z.object({
        type: nameField,
        min: writtenField,
        max: writtenField,
        default: writtenField,
        defaultRequest: writtenField,
        maxLimitRequestRatio: writtenField,
      }),
    ),
  }),
});

/** Samples are not rounded to thousandths. */
const usage = writtenField.transform((written) => quantitiesOf(written, 1n));

export const nodeMetricsSchema = z.object({ metadata: z.object(named), usage });

export const podMetricsSchema = z.object({
  metadata: z.object(namespaced),
  containers: list(z.object({ name: z.string(), usage })),
});

const count = z.int().min(0).nullish();

const typedResources = z
  .strictObject({ requests: isGiven, limits: isGiven, claims: isGiven })
  .nullish();
const typedContainers = list(z.object({ resources: typedResources }));

/** People type manifests, and a mistyped key would pass for no request at all. */
const typedPodSchema = z.object({
  containers: typedContainers,
  initContainers: typedContainers,
  resources: typedResources,
});

export const controllerSchema = z.object({
  metadata: part({ name: nameField.default("unnamed"), namespace: namespaceName.nullish() }),
  spec: z.object({
    replicas: count,
    parallelism: count,
    completions: count,
    strategy: part({
      type: text,
      rollingUpdate: part({
        maxSurge: z
          .union(
            [z.int().min(0), z.string().regex(/^\d{1,6}%$/)],
            "This is a count, or a percentage such as 25%",
          )
          .nullish(),
      }),
    }),
    volumeClaimTemplates: list(z.object({ spec: part({ storageClassName: text, resources }) })),
    template: z.object({
      spec: z.intersection(
        podSpecSchema,
        typedPodSchema.transform(() => ({})),
      ),
    }),
  }),
});

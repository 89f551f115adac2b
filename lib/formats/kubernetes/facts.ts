/** One Kubernetes object, cut down to the little that a mirror keeps of it. */
import { z } from "zod";
import { withoutUnset } from "@/lib/model/equal";
import { nameField, taintsField } from "@/lib/model/fields";
import { parseOrRefuse } from "@/lib/model/parse";
import { NO_PORTS } from "@/lib/model/ports";
import { type NodeRecord, OPERATING_SYSTEMS } from "@/lib/model/records";
import type { LimitRule, NamespaceQuota, Traits } from "@/lib/model/reported";
import { limitRuleSchema, quotaSchema } from "../export/reported";
import { ownerOf, shapeOf } from "./pods";
import { amountsOf, only, type Quantities } from "./quantity";
import { quotaOf } from "./quotas";
import * as schemas from "./schemas";
import { sampleOf } from "./use";

export interface PodFact {
  readonly namespace: string;
  readonly workload: string;
  /** As JSON, by which equal shapes are found. */
  readonly shape: string;
  readonly bound: Traits["bound"];
  readonly node: string | null;
  readonly createdAt: number | undefined;
  readonly startedAt: number | undefined;
  /** From then on it is past its deletion's grace, and counts against no quota. */
  readonly overdueAt: number | undefined;
}

export interface Facts {
  Node: NodeRecord;
  Namespace: Readonly<Record<string, string>>;
  /** Null for one that has finished. */
  Pod: PodFact | null;
  ResourceQuota: NamespaceQuota;
  LimitRange: readonly LimitRule[];
  NodeMetrics: Quantities;
  /** By container. */
  PodMetrics: ReadonlyMap<string, Quantities>;
}
export type Kind = keyof Facts;

export interface Fact<Of extends Kind = Kind> {
  readonly kind: Of;
  /** `namespace/name`, or the name alone. */
  readonly key: string;
  readonly version: number;
  readonly value: Facts[Of];
}

export function keyOf({ namespace, name }: { namespace?: string; name?: string }): string {
  return namespace ? `${namespace}/${name}` : String(name);
}

function nodeOf({
  metadata: { name, labels },
  spec,
  status,
}: z.output<typeof schemas.nodeSchema>): NodeRecord {
  const offered = status.allocatable.size > 0 ? status.allocatable : status.capacity;
  const isOut = status.conditions.some((one) => one.type === "Ready" && one.status !== "True");
  const levels = ["region", "zone"].flatMap(
    (level) => labels[`topology.kubernetes.io/${level}`] || [],
  );
  return withoutUnset({
    name,
    agentId: name,
    state: spec.unschedulable || isOut ? "cordoned" : "active",
    capacity: amountsOf(
      only(
        offered,
        (resource, amount) => amount > 0n && !resource.startsWith("attachable-volumes-"),
      ),
    ),
    machine: {},
    ports: NO_PORTS,
    labels,
    faultDomain:
      levels.length > 0 ? parseOrRefuse(nameField, `fd:/${levels.join("/")}`) : undefined,
    os: OPERATING_SYSTEMS.find((os) => os === labels["kubernetes.io/os"]),
    taints:
      spec.taints.length > 0
        ? parseOrRefuse(taintsField, spec.taints.map(withoutUnset))
        : undefined,
  });
}

let lastShape = "";

/** The pods of a workload are listed together, and so can keep one copy of their shape. */
function shared(shape: string): string {
  if (shape !== lastShape) lastShape = shape;
  return lastShape;
}

function podOf(pod: schemas.Pod): PodFact | null {
  const { metadata, spec, status } = pod;
  if (status.phase === "Succeeded" || status.phase === "Failed") return null;
  const { workload, bound: ownBinding } = ownerOf(pod);
  // Its replacement is another pod.
  const bound = metadata.deletionTimestamp !== undefined && spec.nodeName ? "leaving" : ownBinding;
  const {
    namespace,
    creationTimestamp: createdAt,
    deletionTimestamp,
    deletionGracePeriodSeconds: grace,
  } = metadata;
  const unmodelled =
    status.nominatedNodeName && !spec.nodeName ? [`preemption on ${status.nominatedNodeName}`] : [];
  return {
    namespace,
    workload,
    shape: shared(JSON.stringify(shapeOf(spec, { status, bound, unmodelled }))),
    bound,
    node: spec.nodeName ?? null,
    createdAt,
    startedAt: status.startTime ?? createdAt,
    overdueAt:
      deletionTimestamp !== undefined && typeof grace === "number"
        ? deletionTimestamp + grace * 1000
        : undefined,
  };
}

interface Named {
  readonly metadata: { name: string; namespace?: string; resourceVersion?: string };
}

function reader<Object extends Named, Value>(
  schema: z.ZodType<Object>,
  valueOf: (object: Object) => Value,
): (given: unknown) => Named & { value: Value } {
  const compiled = z.compile(schema);
  return (given) => {
    const object = parseOrRefuse(compiled, given);
    return { metadata: object.metadata, value: valueOf(object) };
  };
}

/** Each refuses what a mirror's file could not hold, so that the fault is told of its own object. */
const READERS: { [Of in Kind]: (given: unknown) => Named & { value: Facts[Of] } } = {
  Node: reader(schemas.nodeSchema, nodeOf),
  Namespace: reader(schemas.namespaceSchema, ({ metadata }) => metadata.labels),
  Pod: reader(schemas.podSchema, podOf),
  ResourceQuota: reader(schemas.quotaSchema, (quota) => parseOrRefuse(quotaSchema, quotaOf(quota))),
  LimitRange: reader(schemas.limitRangeSchema, ({ metadata, spec }) =>
    spec.limits.map((rule) => parseOrRefuse(limitRuleSchema, { range: metadata.name, ...rule })),
  ),
  NodeMetrics: reader(schemas.nodeMetricsSchema, ({ usage }) => sampleOf(usage)),
  PodMetrics: reader(
    schemas.podMetricsSchema,
    ({ containers }) => new Map(containers.map(({ name, usage }) => [name, sampleOf(usage)])),
  ),
};

export function isKind(kind: unknown): kind is Kind {
  return typeof kind === "string" && Object.hasOwn(READERS, kind);
}

/** Throws a refusal that names the field. */
export function readFact<Of extends Kind>(kind: Of, object: unknown): Fact<Of> {
  const { metadata, value } = READERS[kind](object);
  return { kind, key: keyOf(metadata), version: Number(metadata.resourceVersion) || 0, value };
}

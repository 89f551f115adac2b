/** A Deployment, StatefulSet, Job or Pod that someone means to apply, and the pods that it would make. */
import type { z } from "zod";
import { listed } from "@/lib/model/format";
import { parseOrRefuse } from "@/lib/model/parse";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import { faultOf } from "../report";
import { faultIn, type Found, ObjectReader } from "./objects";
import { ONE, toStored } from "./quantity";
import { controllerSchema, type PodSpec } from "./schemas";

/** Each with the key by which a quota counts them. */
const KINDS = new Map([
  ["Deployment", "count/deployments.apps"],
  ["StatefulSet", "count/statefulsets.apps"],
  ["ReplicaSet", "count/replicasets.apps"],
  ["Job", "count/jobs.batch"],
  ["Pod", "count/pods"],
]);

const ONE_OBJECT = toStored("count", ONE);

export type Charges = ReadonlyMap<string, number>;

export interface Manifest {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** How many of its pods run at once. */
  readonly replicas: number;
  /** How many more than `replicas` a rolling update makes. */
  readonly surgeOf: (replicas: number) => number;
  readonly pod: PodSpec;
  /** What its pods will have that the template does not show. */
  readonly unmodelled: readonly string[];
  /** By a quota's key, what the object itself adds, in stored units. */
  readonly own: Charges;
  /** Likewise, the volume claims of one replica. */
  readonly claims: Charges;
  /** The kinds beside it that make pods too, and are not counted. */
  readonly uncounted: readonly string[];
}

function refuse(message: string): never {
  throw new Refusal("invalid", `${message}.`, { field: "manifest" });
}

function claimsOf(
  templates: z.output<typeof controllerSchema>["spec"]["volumeClaimTemplates"],
): Charges {
  const claims = new Map<string, number>();
  for (const { spec } of templates) {
    const size = toStored("disk", spec.resources.requests.get("storage") ?? 0n);
    const prefixes = [
      "",
      ...(spec.storageClassName ? [`${spec.storageClassName}.storageclass.storage.k8s.io/`] : []),
    ];
    const charges = prefixes.flatMap(
      (prefix) =>
        [
          [`${prefix}persistentvolumeclaims`, ONE_OBJECT],
          [`${prefix}requests.storage`, size],
        ] as const,
    );
    for (const [key, amount] of [...charges, ["count/persistentvolumeclaims", ONE_OBJECT] as const])
      claims.set(key, (claims.get(key) ?? 0) + amount);
  }
  return claims;
}

function manifestOf({ kind, object }: Found): Omit<Manifest, "uncounted"> {
  const { metadata, spec } = parseOrRefuse(
    controllerSchema,
    kind === "Pod" ? { ...object, spec: { template: object } } : object,
  );
  const { type = "RollingUpdate", rollingUpdate } = spec.strategy;
  const surge =
    kind === "Deployment" && type === "RollingUpdate" ? (rollingUpdate.maxSurge ?? "25%") : 0;
  const pod = spec.template.spec;
  return {
    kind,
    name: metadata.name,
    own: new Map([[KINDS.get(kind) as string, ONE_OBJECT]]),
    namespace: metadata.namespace ?? undefined,
    replicas:
      kind === "Job"
        ? Math.min(spec.parallelism ?? 1, spec.completions ?? Infinity)
        : (spec.replicas ?? 1),
    surgeOf: (replicas) =>
      typeof surge === "number" ? surge : Math.ceil((replicas * parseInt(surge)) / 100),
    pod,
    claims: claimsOf(spec.volumeClaimTemplates),
    unmodelled: [
      ...(spec.volumeClaimTemplates.length > 0 ? ["persistent volumes"] : []),
      ...(pod.runtimeClassName && pod.overhead.size === 0 ? ["a runtime class"] : []),
    ],
  };
}

/** Other objects beside it, such as its Service, are passed over. */
export function readManifest(text: string): Manifest {
  const reader = new ObjectReader();
  let objects: Found[] = [];
  try {
    objects = [...reader.push(text), ...reader.end()];
  } catch (error) {
    if (!isRefusal(error)) throw error;
    refuse(faultOf(error));
  }
  const [only, ...others] = objects.filter(({ kind }) => KINDS.has(kind));
  if (!only) {
    const found =
      objects.length > 0
        ? `, only ${listed([...new Set(objects.map(({ kind }) => kind))].slice(0, 5))}`
        : "";
    refuse(`This holds no Deployment, StatefulSet, Job or Pod${found}`);
  }
  if (others.length > 0)
    refuse(`This holds ${others.length + 1} objects that make pods. Give one at a time`);
  try {
    const uncounted = ["DaemonSet", "CronJob", "ReplicationController"].filter((kind) =>
      objects.some((one) => one.kind === kind),
    );
    return { ...manifestOf(only), uncounted };
  } catch (error) {
    return refuse(faultIn(only, error));
  }
}

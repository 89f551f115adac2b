/** Will it fit: of a size, a workload, or a Kubernetes manifest. */
import type { z } from "zod";
import { writeTask } from "@/lib/engine/books/tasks";
import { requireAtMost } from "@/lib/engine/commands/edit";
import { amendRole } from "@/lib/engine/commands/roles";
import { baselineOf, decide } from "@/lib/engine/decide";
import { howMany, unusedName, within } from "@/lib/engine/how-many";
import {
  type Allowance,
  type Bound,
  namespaceOf,
  tightestIn,
  withoutTasks,
} from "@/lib/engine/namespace-quotas";
import { backlogOf } from "@/lib/engine/placement/backlog";
import { tasksOf } from "@/lib/engine/read";
import { type ClusterState, fork, type WorkloadBook } from "@/lib/engine/state";
import { membersOf } from "@/lib/formats/documents";
import { refusalOf, withDefaults } from "@/lib/formats/kubernetes/admission";
import { type Charges, type Manifest, readManifest } from "@/lib/formats/kubernetes/manifest";
import { shapeOf, workloadNameOf } from "@/lib/formats/kubernetes/pods";
import type { PodSpec } from "@/lib/formats/kubernetes/schemas";
import { counted, formatNumber, listed } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { NO_PORTS } from "@/lib/model/ports";
import type { WorkloadRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { type Namespace, PODS } from "@/lib/model/reported";
import { lastSegment } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import {
  answerOf,
  type Fit,
  fitOf,
  fitQuestionSchema,
  manifestQuestionSchema,
  refusedBy,
  requireSight,
} from "@/lib/views/api/fit";
import { behind } from "@/lib/views/seen";
import type { Service } from "./service";

function roleFor(
  state: ClusterState,
  { namespace: own }: Manifest,
  given: string | undefined,
): string {
  if (own && given && lastSegment(given) !== own) {
    throw new Refusal(
      "invalid",
      `The manifest is for the namespace ${own}, and not for ${given}.`,
      { field: "role" },
    );
  }
  const name = own ?? given ?? "default";
  return (
    state.roles.values().find(({ record }) => record?.namespace?.name === name)?.path ??
    given ??
    name
  );
}

/** The cluster as it is once the workload's present pods have gone, from its quotas' counts too. */
function* without(state: ClusterState, old: WorkloadBook, now: number): Steps<ClusterState> {
  const { name, role } = old.record;
  // A rollout frees its room a pod at a time and takes it again, so what cannot start today is held back.
  const baseline = yield* baselineOf(state, now);
  const held = fork(baseline);
  for (const { spec, tasks: waiting } of yield* backlogOf(baseline)) {
    const gated = { ...spec, traits: { ...spec.traits, gates: ["a rollout"] } };
    yield* pace(waiting, (task) => writeTask(held, { ...task, spec: gated }));
  }
  const draft = fork(
    (yield* decide(held, [{ type: "removeWorkload", workload: name }], now)).state,
  );
  const [namespace, specs] = [namespaceOf(state, role), tasksOf(old).map(({ spec }) => spec)];
  if (namespace) amendRole(draft, role, { namespace: withoutTasks(namespace, specs) });
  return draft;
}

/** A quota with scopes counts only pods. */
function boundOn(charges: Charges, namespace: Namespace | undefined): Bound | undefined {
  return tightestIn(namespace, ({ scopes }, { key }) =>
    scopes.length === 0 ? (charges.get(key) ?? 0) : 0,
  );
}

function countRefusal(
  { kind, own }: Manifest,
  namespace: Namespace | undefined,
): string | undefined {
  const bound = boundOn(own, namespace);
  return bound?.count === 0
    ? `The quota ${bound.quota.name} allows no further ${kind}.`
    : undefined;
}

/** Each replica past the `present` ones makes its own volume claims. */
function claimsAllowance(
  { claims }: Manifest,
  namespace: Namespace | undefined,
  present: number,
): Allowance | undefined {
  const bound = boundOn(claims, namespace);
  return (
    bound && {
      tasks: present + bound.count,
      refusal: `Its volume claims would pass ${bound.entry.key} of the quota ${bound.quota.name}.`,
    }
  );
}

/** The manifest's pods as new work. `pod` has its namespace's defaults. */
function workOf(
  state: ClusterState,
  manifest: Manifest,
  pod: PodSpec,
  own: Pick<WorkloadRecord, "role" | "replicas">,
): WorkloadRecord {
  const { nodeName, schedulingGates } = pod;
  const nodeSelector = { ...pod.nodeSelector, ...(nodeName && { NodeName: nodeName }) };
  const gates = schedulingGates.length > 0 ? ["scheduling gates"] : [];
  const shape = shapeOf(
    { ...pod, nodeSelector, schedulingGates: [] },
    { unmodelled: [...manifest.unmodelled, ...gates] },
  );
  const { [PODS]: _pods, ...uncounted } = shape.requests;
  return {
    ...{ name: unusedName(state, "the new work"), ...own, ports: NO_PORTS },
    ...shape,
    requests: state.cluster.settings.countsPods ? shape.requests : uncounted,
  };
}

/** The workload that applying the manifest would replace. */
function predecessorOf(
  state: ClusterState,
  { kind, name }: Manifest,
  role: string,
): WorkloadBook | undefined {
  const named = state.workloads.get(workloadNameOf(lastSegment(role), kind, name));
  return named?.record.role === role ? named : undefined;
}

function podsOf(workload: WorkloadBook | undefined): number {
  return workload ? workload.running + workload.pending : 0;
}

/** What the answer takes for granted, or leaves out. */
function caveatsOf(
  whole: ClusterState,
  { uncounted }: Manifest,
  role: string,
  old: WorkloadBook | undefined,
): string[] {
  const isStray = whole.cluster.mirror?.platform === "kubernetes" && !namespaceOf(whole, role);
  return [
    old &&
      `This is in place of the ${counted(podsOf(old), "pod")} that ${old.record.name} has now.`,
    isStray && `The cluster has no namespace ${role}, so no quota is checked.`,
    uncounted.length > 0 && `The pods of its ${listed(uncounted)} are not counted.`,
  ].filter((caveat) => typeof caveat === "string");
}

/** The surge comes on top of the `present` pods, or of all `count` at the next update. */
function* surgeWarnings(
  state: ClusterState,
  record: WorkloadRecord,
  { count, surge, present }: Record<"count" | "surge" | "present", number>,
  now: number,
): Steps<string[]> {
  const added = Math.max(0, count - present);
  const room = yield* howMany(behind(state).whole, record, added + surge, now);
  const { fit, next } = answerOf(state, record, added + surge, room);
  const spare = Math.max(0, fit - added);
  if (spare >= surge) return [];
  const stall = `A rolling update would add ${counted(surge, "pod")} at a time, and there is room for ${spare === 0 ? "none" : formatNumber(spare)}, so it would slow down or stall.`;
  return [next ? `${stall} ${next.message}` : stall];
}

function countsOf(manifest: Manifest, given: number | undefined): { count: number; surge: number } {
  const count = given ?? manifest.replicas;
  if (count === 0) {
    const message = `The ${manifest.kind} runs no pod. Give a count.`;
    throw new Refusal("invalid", message, { field: "count" });
  }
  const surge = manifest.surgeOf(count);
  requireAtMost(count + surge, LIMITS.replicas, "replicas, with the surge", "manifest");
  return { count, surge };
}

function* fitOfManifest(
  state: ClusterState,
  question: z.output<typeof manifestQuestionSchema>,
  now: number,
): Steps<Fit> {
  const [manifest, { whole }] = [readManifest(question.manifest), behind(state)];
  const role = roleFor(state, manifest, question.role);
  requireSight(state, role);
  const { count, surge } = countsOf(manifest, question.count);
  const [namespace, old] = [namespaceOf(whole, role), predecessorOf(state, manifest, role)];
  const pod = withDefaults(manifest.pod, namespace?.limitRules ?? []);
  const record = workOf(whole, manifest, pod, { role, replicas: count });

  const placed = yield* howMany(old ? yield* without(whole, old, now) : whole, record, count, now);
  const refusal =
    refusalOf(pod, namespace) ?? (old ? undefined : countRefusal(manifest, namespace));
  if (refusal) {
    const message = "None fit: Kubernetes would refuse to create them.";
    const { nodesAllow } = placed;
    return { count, fit: 0, quotaAllows: 0, nodesAllow, message, next: refusedBy(refusal) };
  }
  const present = podsOf(old);
  const room = within(placed, claimsAllowance(manifest, namespace, present), count);
  const warnings = caveatsOf(whole, manifest, role, old);
  if (surge > 0 && room.fit === count) {
    warnings.push(...(yield* surgeWarnings(state, record, { count, surge, present }, now)));
  }
  return { ...answerOf(state, record, count, room), warnings };
}

export function askFit(
  service: Service,
  cluster: string,
  body: unknown,
  signal?: AbortSignal,
): Promise<Fit> {
  if ("manifest" in membersOf(body)) {
    const question = parseOrRefuse(manifestQuestionSchema, body);
    return service.ask(cluster, signal, (state, now) => fitOfManifest(state, question, now));
  }
  const question = parseOrRefuse(fitQuestionSchema, body);
  return service.ask(cluster, signal, (state, now) => fitOf(state, question, now));
}

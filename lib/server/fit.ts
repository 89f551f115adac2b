/** Will it fit: of a size, a workload, or a Kubernetes manifest. */
import type { z } from "zod";
import { writeTask } from "@/lib/engine/books/tasks";
import { requireAtMost } from "@/lib/engine/commands/edit";
import { amendRole } from "@/lib/engine/commands/roles";
import { baselineOf, decide } from "@/lib/engine/decide";
import { howMany, type Room, unusedName } from "@/lib/engine/how-many";
import { chargeOn, namespaceOf } from "@/lib/engine/namespace-quotas";
import { backlogOf } from "@/lib/engine/placement/backlog";
import { tasksOf } from "@/lib/engine/read";
import { type ClusterState, fork, type WorkloadBook } from "@/lib/engine/state";
import { membersOf } from "@/lib/formats/documents";
import { refusalOf, withDefaults } from "@/lib/formats/kubernetes/admission";
import { type Manifest, readManifest } from "@/lib/formats/kubernetes/manifest";
import { shapeOf, workloadNameOf } from "@/lib/formats/kubernetes/pods";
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
  const [namespace, tasks] = [namespaceOf(state, role), tasksOf(old)];
  if (!namespace) return draft;
  const quotas = namespace.quotas.map((quota) => ({
    ...quota,
    entries: quota.entries.map((entry) => ({
      ...entry,
      used: Math.max(
        0,
        tasks.reduce((used, { spec }) => used - chargeOn(quota, entry, spec), entry.used ?? 0),
      ),
    })),
  }));
  amendRole(draft, role, { namespace: { ...namespace, quotas } });
  return draft;
}

function countRefusal(
  { kind, countKey }: Manifest,
  namespace: Namespace | undefined,
): string | undefined {
  const full = namespace?.quotas.find(
    ({ scopes, entries }) =>
      scopes.length === 0 &&
      entries.some(({ key, hard, used = 0 }) => key === countKey && used >= hard),
  );
  return full && `The quota ${full.name} allows no further ${kind}.`;
}

/** Each replica past the `present` ones makes its own volume claims. */
function withClaims(
  room: Room,
  { claims }: Manifest,
  namespace: Namespace | undefined,
  present: number,
): Room {
  let tightest = room;
  for (const { name, scopes, entries } of namespace?.quotas ?? []) {
    for (const { key, hard, used = 0 } of scopes.length === 0 ? entries : []) {
      const charge = claims.get(key);
      const allowed = charge ? present + Math.max(0, Math.floor((hard - used) / charge)) : Infinity;
      if (allowed >= tightest.fit) continue;
      tightest = {
        ...room,
        fit: allowed,
        quotaAllows: allowed,
        next: `Its volume claims would pass ${key} of the quota ${name}.`,
      };
    }
  }
  return tightest;
}

function* fitOfManifest(
  state: ClusterState,
  question: z.output<typeof manifestQuestionSchema>,
  now: number,
): Steps<Fit> {
  const [manifest, { whole }] = [readManifest(question.manifest), behind(state)];
  const role = roleFor(state, manifest, question.role);
  requireSight(state, role);
  const count = question.count ?? manifest.replicas;
  if (count === 0)
    throw new Refusal("invalid", `The ${manifest.kind} runs no pod. Give a count.`, {
      field: "count",
    });
  const surge = manifest.surgeOf(count);
  requireAtMost(count + surge, LIMITS.replicas, "replicas, with the surge", "manifest");

  const namespace = namespaceOf(whole, role);
  const pod = withDefaults(manifest.pod, namespace?.limitRules ?? []);
  const { nodeName, nodeSelector } = pod;
  const pinned = nodeName ? { ...pod, nodeSelector: { ...nodeSelector, NodeName: nodeName } } : pod;
  const shape = shapeOf(
    { ...pinned, schedulingGates: [] },
    {
      unmodelled: [
        ...manifest.unmodelled,
        ...(pod.schedulingGates.length > 0 ? ["scheduling gates"] : []),
      ],
    },
  );
  const { [PODS]: _pods, ...uncounted } = shape.requests;
  const hasPods = whole.cluster.settings.countsPods;
  const record: WorkloadRecord = {
    ...{ name: unusedName(whole, "the new work"), role, replicas: count, ports: NO_PORTS },
    ...shape,
    requests: hasPods ? shape.requests : uncounted,
  };
  const named = state.workloads.get(
    workloadNameOf(lastSegment(role), manifest.kind, manifest.name),
  );
  const old = named?.record.role === role ? named : undefined;

  const refusal =
    refusalOf(pod, namespace) ?? (old ? undefined : countRefusal(manifest, namespace));
  const present = old ? old.running + old.pending : 0;
  const room = withClaims(
    yield* howMany(old ? yield* without(whole, old, now) : whole, record, count, now),
    manifest,
    namespace,
    present,
  );
  if (refusal) {
    return {
      count,
      fit: 0,
      quotaAllows: 0,
      nodesAllow: room.nodesAllow,
      message: "None fit: Kubernetes would refuse to create them.",
      next: refusedBy(refusal),
    };
  }
  const answer = answerOf(state, record, count, room);
  const warnings = [
    old && `This is in place of the ${counted(present, "pod")} that ${old.record.name} has now.`,
    !namespace &&
      whole.cluster.mirror?.platform === "kubernetes" &&
      `The cluster has no namespace ${role}, so no quota is checked.`,
    manifest.uncounted.length > 0 &&
      `The pods of its ${listed(manifest.uncounted)} are not counted.`,
  ].filter((warning) => typeof warning === "string");
  if (surge > 0 && room.fit === count) {
    // The surge comes on top of the old pods, or of these at the next update.
    const staying = Math.min(count, present);
    const asked = count + surge - staying;
    const more = answerOf(state, record, asked, yield* howMany(whole, record, asked, now));
    const spare = Math.max(0, more.fit - count + staying);
    if (spare < surge) {
      warnings.push(
        `A rolling update would add ${counted(surge, "pod")} at a time, and there is room for ${spare === 0 ? "none" : formatNumber(spare)}, so it would slow down or stall. ${more.next?.message ?? ""}`.trim(),
      );
    }
  }
  return { ...answer, warnings };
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

/**
 * A Kubernetes cluster as `apportion import` and `apportion connect` send it: a hundredth of the size
 * of its objects, and without their secrets. Amounts are in stored units.
 */
import { z } from "zod";
import { nameField, roleField } from "@/lib/model/fields";
import type { Observation, ObservedTask } from "@/lib/model/observation";
import { NO_PORTS } from "@/lib/model/ports";
import { snapshotReadingSchema } from "@/lib/model/readings";
import type { NodeRecord, RoleRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { pace, type Steps } from "@/lib/model/steps";
import { type JsonDocument, membersOf, readEach, readValue } from "../documents";
import { measuredSchema } from "../export/reported";
import { nodeSchema, roleSchema, workloadSchema } from "../export/schema";
import { time, whole } from "../export/stored";
import type { Shape } from "./pods";

export const MIRROR_FORMAT = "apportion-mirror";

const names = z.array(z.string());

const headSchema = z.object({
  format: z.literal(MIRROR_FORMAT),
  version: z.literal(
    1,
    "This server reads version 1. Use the same release of apportion as it does",
  ),
  /** From a connector: the id of this update. */
  feed: nameField.optional(),
  /** For an update of only what has changed: the id of the one before it, and what has gone since. */
  since: z
    .strictObject({ feed: nameField, nodes: names, roles: names, workloads: names })
    .optional(),
  reading: snapshotReadingSchema.optional(),
});

const shapeSchema = workloadSchema.pick({
  requests: true,
  limits: true,
  containers: true,
  constraint: true,
  tolerations: true,
  traits: true,
});

/** `shape` is a position in `shapes`: that of a further task. */
const entrySchema = z.strictObject({
  name: nameField,
  role: roleField,
  shape: whole,
  measured: measuredSchema.optional(),
});

/** Positions in `workloads` and `shapes`, the node, and when it started or began to wait. */
const taskSchema = z.tuple([whole, whole, z.string().nullable(), time.nullable()]);

export interface MirrorFile extends z.output<typeof headSchema> {
  readonly nodes: readonly NodeRecord[];
  readonly roles: readonly RoleRecord[];
  readonly shapes: readonly Shape[];
  readonly workloads: readonly z.output<typeof entrySchema>[];
  readonly tasks: readonly z.output<typeof taskSchema>[];
}

export function isMirrorFile({ value }: JsonDocument): boolean {
  return membersOf(value).format === MIRROR_FORMAT;
}

const hostSchema = nodeSchema.extend({ state: z.enum(["active", "cordoned"]) });

/** Compiled, since a large cluster has tens of thousands of each. */
const [HOST, SHAPE, ENTRY, TASK] = [
  z.compile(hostSchema),
  z.compile(shapeSchema),
  z.compile(entrySchema),
  z.compile(taskSchema),
];

/** Its faults are reported. */
export function* readMirrorFile({ value, report }: JsonDocument): Steps<MirrorFile | undefined> {
  const { nodes, roles, shapes, workloads, tasks, ...rest } = membersOf(value);
  const head = readValue(headSchema, rest, "", report);
  return (
    head && {
      ...head,
      nodes: yield* readEach(HOST, nodes, "nodes", report),
      roles: yield* readEach(roleSchema, roles, "roles", report),
      shapes: yield* readEach(SHAPE, shapes, "shapes", report),
      workloads: yield* readEach(ENTRY, workloads, "workloads", report),
      tasks: yield* readEach(TASK, tasks, "tasks", report),
    }
  );
}

function at<Item>(items: readonly Item[], position: number, what: string): Item {
  const item = items[position];
  if (item === undefined) throw new Refusal("invalid", `The file has no ${what} ${position}.`);
  return item;
}

function requireDistinct(keys: readonly string[], what: string): void {
  if (new Set(keys).size < keys.length)
    throw new Refusal("invalid", `A ${what} comes twice in the file.`);
}

export function* observationOf(file: MirrorFile): Steps<Observation> {
  const { feed, since, nodes, roles } = file;
  requireDistinct(
    nodes.map(({ name }) => name),
    "node",
  );
  requireDistinct(
    roles.map(({ path }) => path),
    "role",
  );
  requireDistinct(
    file.workloads.map(({ name }) => name),
    "workload",
  );
  // What a task's own shape lacks, it must not get from its workload's.
  const shapes = file.shapes.map((shape) => ({
    constraint: undefined,
    tolerations: undefined,
    traits: undefined,
    ...shape,
  }));
  const workloads = file.workloads.map(({ shape, ...entry }) => ({
    record: { ...entry, ...at(file.shapes, shape, "shape"), ports: NO_PORTS },
    tasks: [] as ObservedTask[],
  }));
  yield* pace(file.tasks, ([workload, shape, node, startedAt]) => {
    at(workloads, workload, "workload").tasks.push({
      node,
      own: at(shapes, shape, "shape"),
      startedAt: startedAt ?? undefined,
    });
  });
  return {
    platform: "kubernetes",
    feed,
    gone: since,
    settings: { quotaCountsPending: true, countsPods: true },
    roles,
    contents: { nodes, reservations: [], workloads },
  };
}

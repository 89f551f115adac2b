/** Tasks are nine rows in ten, so theirs are kept small: the spec apart, and usual values left out. */
import { createHash } from "node:crypto";
import { sqltag as sql } from "@prisma/client/runtime/client";
import type { RecordChanges, TaskRecord, TaskSpec } from "@/lib/model/records";
import type { Bulk } from "./bulk";
import { specReader, specText } from "./specs";
import { TABLES } from "./tables";

const NO_DRAWS: TaskRecord["draws"] = [];

const UNUSED_SPEC = sql`(
  SELECT 1 FROM tasks
  WHERE tasks.cluster = task_specs.cluster AND tasks.workload = task_specs.workload
    AND tasks.spec = task_specs.digest
  LIMIT 1
) IS NULL`;

function toDocument(task: TaskRecord): object {
  return {
    ...task,
    workload: undefined,
    spec: undefined,
    node: task.node ?? undefined,
    pinnedTo: task.pinnedTo ?? undefined,
    draws: task.draws.length > 0 ? task.draws : undefined,
    guest: task.guest || undefined,
    startedAt: task.startedAt ?? undefined,
  };
}

function fromDocument(workload: string, spec: TaskSpec, stored: Partial<TaskRecord>): TaskRecord {
  // Every task starts from one literal, so that all have one shape for the JavaScript engine.
  const usual: TaskRecord = {
    workload,
    index: 0,
    submission: 0,
    spec,
    node: null,
    pinnedTo: null,
    draws: NO_DRAWS,
    guest: false,
    submittedAt: 0,
    startedAt: null,
  };
  return Object.assign(usual, stored);
}

export async function writeTasks(bulk: Bulk, { cluster, tasks }: RecordChanges): Promise<void> {
  const { id } = cluster;
  const digests = new Map<TaskSpec, string>();
  const texts = new Map<string, string>();
  const digestsByWorkload = new Map<string, Set<string>>();

  function digestFor({ workload, spec }: TaskRecord): string {
    let digest = digests.get(spec);
    if (digest === undefined) {
      const text = specText(spec);
      digest = createHash("sha256").update(text).digest("base64url").slice(0, 16);
      digests.set(spec, digest);
      texts.set(digest, text);
    }
    digestsByWorkload.set(
      workload,
      (digestsByWorkload.get(workload) ?? new Set<string>()).add(digest),
    );
    return digest;
  }

  await bulk.remove(TABLES.tasks, tasks.remove, (key) => [id, key.workload, key.index]);
  await bulk.put(TABLES.tasks, tasks.put, (task) => [
    id,
    task.workload,
    task.index,
    digestFor(task),
    toDocument(task),
  ]);

  const specs = [...digestsByWorkload].flatMap(([workload, used]) =>
    [...used].map((digest) => [id, workload, digest, texts.get(digest) as string]),
  );
  await bulk.put(TABLES.taskSpecs, specs, (row) => row);

  if (cluster.revision === 1) return;
  const touched = new Set(digestsByWorkload.keys());
  for (const { workload } of tasks.remove) touched.add(workload);
  await bulk.removeAmong(
    TABLES.taskSpecs,
    "workload",
    [...touched],
    sql`cluster = ${id} AND ${UNUSED_SPEC}`,
  );
}

async function loadSpecs(bulk: Bulk, id: string): Promise<Map<string, TaskSpec>> {
  const specs = new Map<string, TaskSpec>();
  const readSpec = specReader();
  for await (const json of bulk.rowsAsJson(TABLES.taskSpecs, id, ["digest", "document"])) {
    for (const [digest, text] of JSON.parse(json) as [string, string][])
      specs.set(digest, readSpec(text));
  }
  return specs;
}

export async function loadTasks(bulk: Bulk, id: string): Promise<TaskRecord[]> {
  const specs = await loadSpecs(bulk, id);
  const tasks: TaskRecord[] = [];
  const chunks = bulk.select<{ workload: string; spec: string; documents: string }>(
    TABLES.tasks,
    id,
    (rows) => sql`
      SELECT workload, spec, string_agg(document, ',') AS documents FROM ${rows}
      GROUP BY workload, spec`,
  );
  for await (const groups of chunks) {
    for (const { workload, spec: digest, documents } of groups) {
      const spec = specs.get(digest);
      if (!spec) throw new Error(`the tasks of "${workload}" have lost their spec`);
      for (const stored of JSON.parse(`[${documents}]`) as Partial<TaskRecord>[]) {
        tasks.push(fromDocument(workload, spec, stored));
      }
    }
  }
  return tasks;
}

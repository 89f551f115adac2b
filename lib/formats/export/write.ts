/** A cluster as one JSON file, a record to a line. Equal clusters give equal files. */
import type { z } from "zod";
import { type Amounts, amountsFrom, resourcesIn } from "@/lib/model/amounts";
import { compareText } from "@/lib/model/order";
import type { TaskRecord, TaskSpec } from "@/lib/model/records";
import {
  clusterSchema,
  type ExportedRecords,
  FORMAT,
  nodeSchema,
  reservationSchema,
  roleSchema,
  type Run,
  specSchema,
  TASKS_PER_RUN,
  VERSION,
  workloadSchema,
} from "./schema";

/** Unescaped, U+FFFD in a name would be read back as the sign of a wrong encoding. */
function toJson(value: object): string {
  return JSON.stringify(value).replaceAll("\uFFFD", "\\ufffd");
}

/** The record's fields in the schema's order, whatever order its history left them in. */
function lineOf({ shape }: z.ZodObject, record: object): string {
  const fields = Object.keys(shape).map((key) => [key, record[key as keyof typeof record]]);
  return toJson(Object.fromEntries(fields));
}

function* section(name: string, lines: Iterable<string>): Generator<string> {
  yield `,\n"${name}":[`;
  let separator = "\n";
  for (const line of lines) {
    yield separator + line;
    separator = ",\n";
  }
  yield "\n]";
}

function* sortedLines<Key extends string>(
  schema: z.ZodObject,
  records: readonly Readonly<Record<Key, string>>[],
  key: Key,
): Generator<string> {
  for (const record of records.toSorted((one, two) => compareText(one[key], two[key]))) {
    yield lineOf(schema, record);
  }
}

/** Numbers each distinct spec as it is first met. */
class SpecTable {
  readonly positions = new Map<string, number>();
  private readonly known = new Map<TaskSpec, number>();

  positionOf(spec: TaskSpec): number {
    let position = this.known.get(spec);
    if (position === undefined) {
      const ordered = (map: Amounts): Amounts => amountsFrom(resourcesIn(map), (name) => map[name]);
      const line = lineOf(specSchema, {
        ...spec,
        requests: ordered(spec.requests),
        limits: ordered(spec.limits),
      });
      position = this.positions.get(line) ?? this.positions.size;
      this.positions.set(line, position);
      this.known.set(spec, position);
    }
    return position;
  }
}

function continues(run: Run, task: TaskRecord, spec: number): boolean {
  return (
    run.nodes.length < TASKS_PER_RUN &&
    run.index + run.nodes.length === task.index &&
    run.spec === spec &&
    run.submission === task.submission &&
    run.submittedAt === task.submittedAt &&
    run.startedAt === task.startedAt &&
    (run.guest ?? false) === task.guest &&
    run.draws === undefined &&
    task.draws.length === 0
  );
}

function runsOf(tasks: readonly TaskRecord[], specs: SpecTable): Run[] {
  const runs: Run[] = [];
  for (const task of tasks.toSorted((one, two) => one.index - two.index)) {
    const { workload, index, submission, submittedAt, startedAt, guest, draws, pinnedTo } = task;
    const spec = specs.positionOf(task.spec);
    let run = runs.at(-1);
    if (!run || !continues(run, task, spec)) {
      run = {
        ...{ workload, index, spec, submission, submittedAt, startedAt },
        ...(guest && { guest }),
        ...(draws.length > 0 && { draws: [...draws] }),
        nodes: [],
      };
      runs.push(run);
    }
    run.nodes.push(task.node);
    if (pinnedTo !== null) (run.pinnedTo ??= []).push(pinnedTo);
  }
  return runs;
}

function* runLines(tasks: readonly TaskRecord[], specs: SpecTable): Generator<string> {
  const byWorkload = new Map<string, TaskRecord[]>();
  for (const task of tasks) {
    const others = byWorkload.get(task.workload);
    if (others) others.push(task);
    else byWorkload.set(task.workload, [task]);
  }
  for (const name of [...byWorkload.keys()].sort(compareText)) {
    for (const run of runsOf(byWorkload.get(name) ?? [], specs)) yield toJson(run);
  }
}

/** The file in small pieces, each made only when it is asked for. */
export function* writeExport(records: ExportedRecords): Generator<string> {
  const cluster = lineOf(clusterSchema, records.cluster);
  yield `{"format":"${FORMAT}","version":${VERSION},\n"cluster":${cluster}`;
  yield* section("nodes", sortedLines(nodeSchema, records.nodes, "name"));
  yield* section("roles", sortedLines(roleSchema, records.roles, "path"));
  yield* section("reservations", sortedLines(reservationSchema, records.reservations, "id"));
  yield* section("workloads", sortedLines(workloadSchema, records.workloads, "name"));
  const specs = new SpecTable();
  yield* section("tasks", runLines(records.tasks, specs));
  yield* section("specs", specs.positions.keys());
  yield "}\n";
}

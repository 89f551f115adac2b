/** Runs back to tasks, each of which must refer to what the file holds. */
import { addAmounts, amountOf, NO_AMOUNTS } from "@/lib/model/amounts";
import { counted } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import {
  type Draw,
  EVERY_NODE,
  type NodeRecord,
  type ReservationRecord,
  type TaskRecord,
  type TaskSpec,
  type WorkloadRecord,
} from "@/lib/model/records";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { quoted } from "../report";
import { requireThat, requireWithin } from "./fault";
import type { Run } from "./schema";

export interface Referents {
  readonly lastSubmission: number;
  readonly nodes: ReadonlyMap<string, NodeRecord>;
  readonly reservations: ReadonlyMap<string, ReservationRecord>;
  readonly workloads: ReadonlyMap<string, WorkloadRecord>;
  readonly specs: readonly TaskSpec[];
}

interface Progress {
  count: number;
  nextIndex: number;
  pins?: Map<string, number>;
}

const NO_DRAWS: readonly Draw[] = [];

export function checkSpec({ requests, limits, capped }: TaskSpec): void {
  for (const resource of capped) {
    const covers = (limits[resource] ?? -1) >= amountOf(requests, resource);
    requireThat(
      covers,
      `limits.${resource}`,
      "A capped task needs a limit of at least its request",
    );
  }
}

function checkDraws({ draws = [], guest }: Run, { requests }: TaskSpec): void {
  const drawn = draws.reduce((sum, { amounts }) => addAmounts(sum, amounts), NO_AMOUNTS);
  for (const [resource, amount] of Object.entries(drawn)) {
    const charged = guest && GOVERNED_RESOURCES.includes(resource) ? 0 : requests[resource];
    requireThat(amount <= (charged ?? 0), "draws", `It draws more ${resource} than it is charged`);
  }
}

export class TaskReader {
  readonly tasks: TaskRecord[] = [];
  private readonly progress = new Map<string, Progress>();
  private indexes = 0;

  constructor(private readonly known: Referents) {}

  add(run: Run): void {
    const workload = this.known.workloads.get(run.workload);
    requireThat(workload, "workload", `There is no workload ${quoted(run.workload)}`);
    const spec = this.known.specs[run.spec];
    requireThat(spec, "spec", `There is no spec ${run.spec}`);
    requireThat(spec.role === workload.role, "spec", "Its role is not the workload's");
    const { index, submission, submittedAt, startedAt, guest = false, draws = NO_DRAWS } = run;
    const isCounted = submission <= this.known.lastSubmission;
    requireThat(isCounted, "submission", "This is above `lastSubmission`");
    const mayBeGuest = startedAt !== null && spec.process !== undefined;
    requireThat(!guest || mayBeGuest, "guest", "Only a running task in a process can be a guest");
    const pinCount = workload.replicas === EVERY_NODE ? run.nodes.length : undefined;
    const pinRule = `Each task of an "${EVERY_NODE}" workload is pinned, and no other`;
    requireThat(run.pinnedTo?.length === pinCount, "pinnedTo", pinRule);
    checkDraws(run, spec);

    const progress = this.advance(run);
    run.nodes.forEach((name, at) => {
      const node = this.hostOf(run, name);
      const pin = run.pinnedTo?.[at];
      this.tasks.push({
        workload: workload.name,
        index: index + at,
        submission,
        spec,
        node,
        pinnedTo: pin === undefined ? null : this.pin(progress, pin, node, workload),
        draws,
        guest,
        submittedAt,
        startedAt,
      });
    });
  }

  /** For each workload, once every run is in. */
  checkCount({ name, replicas }: WorkloadRecord): void {
    const count = this.progress.get(name)?.count ?? 0;
    const agrees = replicas === EVERY_NODE || count === replicas;
    requireThat(agrees, "replicas", `The file holds ${counted(count, "task")} of it`);
  }

  private advance({ workload, index, nodes: { length } }: Run): Progress {
    const progress = this.progress.get(workload) ?? { count: 0, nextIndex: 0 };
    const inOrder = index >= progress.nextIndex;
    requireThat(inOrder, "index", "A workload's tasks come once each, in order of index");
    this.indexes += index + length - progress.nextIndex;
    requireWithin(this.indexes, LIMITS.taskIndexes, "task indexes, used or skipped", "index");
    requireWithin(this.tasks.length + length, LIMITS.tasks, "tasks in a cluster", "nodes");
    progress.count += length;
    progress.nextIndex = index + length;
    this.progress.set(workload, progress);
    return progress;
  }

  private nodeNamed(name: string, field: string): NodeRecord {
    const node = this.known.nodes.get(name);
    requireThat(node, field, `There is no node ${quoted(name)}`);
    return node;
  }

  private hostOf({ startedAt, draws }: Run, name: string | null): string | null {
    const agrees = (name === null) === (startedAt === null);
    requireThat(agrees, "startedAt", "A task has a start if, and only if, it has a node");
    for (const { reservation } of draws ?? NO_DRAWS) {
      const isThere = this.known.reservations.get(reservation)?.node === name;
      requireThat(isThere, "draws", `Its node has no reservation ${quoted(reservation)}`);
    }
    return name === null ? null : this.nodeNamed(name, "nodes").name;
  }

  private pin(
    progress: Progress,
    name: string,
    host: string | null,
    { partitions = 1 }: WorkloadRecord,
  ): string {
    const pin = this.nodeNamed(name, "pinnedTo").name;
    requireThat(pin === (host ?? pin), "pinnedTo", "A task runs on another node than its own");
    const pins = (progress.pins ??= new Map<string, number>());
    const count = (pins.get(pin) ?? 0) + 1;
    requireThat(count <= partitions, "pinnedTo", "Two tasks of a partition are pinned to one node");
    pins.set(pin, count);
    return pin;
  }
}

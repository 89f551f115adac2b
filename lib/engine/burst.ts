/** What if everything on a node bursts at once. docs/noisy-neighbours.md gives the model. */
import { amountOf } from "@/lib/model/amounts";
import { compareTasks } from "@/lib/model/order";
import type { TaskKey } from "@/lib/model/records";
import type { Settings } from "@/lib/model/settings";
import { systemNeed } from "./capacity";
import { nodeAccount } from "./read";
import type { NodeBook } from "./state";

/** With the runtime holding all tasks together to the node's capacity, and without. */
export interface Outcomes {
  readonly enforced: number;
  readonly unenforced: number;
}

export interface Burster extends TaskKey {
  readonly request: number;
  /** Its limit, or the whole machine if that is less or it has none. */
  readonly wants: number;
  /** Why it can take more than it requests, if it can. */
  readonly cause: "ungoverned" | "limit-above-request" | undefined;
  readonly gets: Outcomes;
}

export interface Burst {
  readonly resource: string;
  readonly capacity: number;
  readonly requested: number;
  /** What there is to compete for: the machine, or the capacity where the machine is unknown. */
  readonly size: number;
  /** A shared process is here once, as the task that is charged for it. */
  readonly tasks: readonly Burster[];
  readonly system: { readonly needs: number; readonly gets: Outcomes };
  /** How much more the system needs than the capacity leaves it. */
  readonly systemLacks: number;
}

/** Each gets what it wants, or if that is more than `room` the same fraction of it, rounded down. */
function shareOut(wants: readonly number[], room: number): number[] {
  const all = wants.reduce((sum, amount) => sum + BigInt(amount), 0n);
  if (all <= room) return [...wants];
  return wants.map((amount) => Number((BigInt(amount) * BigInt(room)) / all));
}

/** Without a machine size or a capacity, the answer is 0. */
export function systemShortfall(node: NodeBook, resource: string, settings: Settings): number {
  const { capacity } = nodeAccount(node, resource);
  const machine = node.record.machine[resource];
  if (machine === undefined || capacity === Infinity) return 0;
  const left = Math.max(0, machine - capacity);
  return Math.max(0, systemNeed(node.record, resource, settings) - left);
}

/** Undefined where the node's size is unknown. */
export function burstOn(node: NodeBook, resource: string, settings: Settings): Burst | undefined {
  const { capacity, requested } = nodeAccount(node, resource);
  const size = node.record.machine[resource] ?? capacity;
  if (size === 0 || size === Infinity) return undefined;

  const tasks = [...node.tasks].filter(({ guest }) => !guest).sort(compareTasks);
  const wants = tasks.map(({ spec }) =>
    spec.capped.includes(resource) ? Math.min(size, amountOf(spec.limits, resource)) : size,
  );
  const needs = systemNeed(node.record, resource, settings);
  const unenforced = shareOut([...wants, needs], size);
  // There is nothing to enforce on a node that has no capacity.
  const enforced = shareOut([...shareOut(wants, capacity || Infinity), needs], size);
  const getsAt = (at: number): Outcomes => ({
    enforced: enforced[at] ?? 0,
    unenforced: unenforced[at] ?? 0,
  });

  return {
    resource,
    capacity,
    requested,
    size,
    tasks: tasks.map(({ workload, index, spec }, at) => {
      const [request, wanted] = [amountOf(spec.requests, resource), wants[at] ?? 0];
      const cause = spec.capped.includes(resource) ? "limit-above-request" : "ungoverned";
      return {
        workload,
        index,
        request,
        wants: wanted,
        cause: wanted > request ? cause : undefined,
        gets: getsAt(at),
      };
    }),
    system: { needs, gets: getsAt(tasks.length) },
    systemLacks: systemShortfall(node, resource, settings),
  };
}

/** How far below `request` each outcome is. */
export function shortOf(request: number, gets: Outcomes): Outcomes {
  return {
    enforced: Math.max(0, request - gets.enforced),
    unenforced: Math.max(0, request - gets.unenforced),
  };
}

import type { Effect, Effects } from "@/lib/model/audit";
import { compareText } from "@/lib/model/order";
import type { TaskRecord } from "@/lib/model/records";
import { placesAlike } from "./charges";
import type { TaskChange } from "./records";

class Tally {
  private readonly counts = new Map<string, { workload: string; role: string; count: number }>();

  /** A workload's tasks all have one role on each side of an edit. */
  add({ workload, spec }: TaskRecord): void {
    const effect = this.counts.get(workload);
    if (effect) effect.count++;
    else this.counts.set(workload, { workload, role: spec.role, count: 1 });
  }

  list(): Effect[] {
    return [...this.counts.values()].sort((one, two) => compareText(one.workload, two.workload));
  }
}

/** A task that comes back with another size, role or ports has stopped and started, not moved. */
export function effectsOf(changes: readonly TaskChange[]): Effects {
  const [started, stopped, moved] = [new Tally(), new Tally(), new Tally()];
  for (const change of changes) {
    const before = change.before?.node === null ? undefined : change.before;
    const after = change.after?.node === null ? undefined : change.after;
    const continues =
      before && after && before.pinnedTo === after.pinnedTo && placesAlike(before.spec, after.spec);
    if (continues) {
      if (before.node !== after.node) moved.add(after);
      continue;
    }
    if (before) stopped.add(before);
    if (after) started.add(after);
  }
  return { started: started.list(), stopped: stopped.list(), moved: moved.list() };
}

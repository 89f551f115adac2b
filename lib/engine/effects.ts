import type { Effect, Effects } from "@/lib/model/audit";
import { compareText } from "@/lib/model/order";
import type { TaskRecord } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import { placesAlike } from "./charges";
import type { TaskChange } from "./records";

class Tally {
  private readonly effects: { workload: string; role: string; count: number }[] = [];

  /** A workload's tasks come together, and all have one role on each side of an edit. */
  add({ workload, spec }: TaskRecord): void {
    const last = this.effects.at(-1);
    if (last?.workload === workload) last.count++;
    else this.effects.push({ workload, role: spec.role, count: 1 });
  }

  list(): Effect[] {
    return this.effects.sort((one, two) => compareText(one.workload, two.workload));
  }
}

/** A task that comes back with another size, role or ports has stopped and started, not moved. */
export function* findEffects(changes: readonly TaskChange[]): Steps<Effects> {
  const [started, stopped, moved] = [new Tally(), new Tally(), new Tally()];
  yield* pace(changes, (change) => {
    const before = change.before?.node === null ? undefined : change.before;
    const after = change.after?.node === null ? undefined : change.after;
    const continues =
      before && after && before.pinnedTo === after.pinnedTo && placesAlike(before.spec, after.spec);
    if (continues) {
      if (before.node !== after.node) moved.add(after);
      return;
    }
    if (before) stopped.add(before);
    if (after) started.add(after);
  });
  return { started: started.list(), stopped: stopped.list(), moved: moved.list() };
}

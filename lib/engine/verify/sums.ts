/** The verifier's own arithmetic. */
import type { TaskRecord } from "@/lib/model/records";

export class Sums extends Map<string, number> {
  add(resource: string, amount: number): void {
    this.set(resource, this.of(resource) + amount);
  }

  addAll(amounts: Readonly<Record<string, number>>, times: number = 1): void {
    for (const resource in amounts) this.add(resource, times * (amounts[resource] ?? 0));
  }

  /** For `count` tasks like this one. */
  addCharged(task: TaskRecord, amounts: Readonly<Record<string, number>>, count: number = 1): void {
    for (const resource in amounts) {
      const paidByHost = task.guest && (resource === "cpu" || resource === "memory");
      if (!paidByHost) this.add(resource, count * (amounts[resource] ?? 0));
    }
  }

  of(resource: string): number {
    return this.get(resource) ?? 0;
  }
}

export type Report = (fault: string) => void;

export function compare<Field extends string>(
  accounts: ReadonlyMap<string, Readonly<Record<NoInfer<Field>, number>>>,
  sums: Readonly<Record<Field, Sums>>,
  report: Report,
): void {
  for (const field in sums) {
    for (const resource of new Set([...accounts.keys(), ...sums[field].keys()])) {
      const [booked, summed] = [accounts.get(resource)?.[field] ?? 0, sums[field].of(resource)];
      if (booked !== summed) report(`${field} ${resource} is booked as ${booked}, not ${summed}`);
    }
  }
}

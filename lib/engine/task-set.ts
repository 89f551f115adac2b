import type { TaskRecord } from "@/lib/model/records";

/** Up to this many, looking through a list is quicker than hashing. */
const LONGEST_LIST = 256;

/**
 * The tasks on one node, in the order in which they came. Each edit of a node copies it and each
 * placement adds to it, which a list does several times as fast as a `Set`.
 */
export class TaskSet implements Iterable<TaskRecord> {
  constructor(private items: TaskRecord[] | Set<TaskRecord> = []) {}

  get size(): number {
    return Array.isArray(this.items) ? this.items.length : this.items.size;
  }

  has(task: TaskRecord): boolean {
    return Array.isArray(this.items) ? this.items.includes(task) : this.items.has(task);
  }

  /** The task must not be there yet. */
  add(task: TaskRecord): void {
    if (!Array.isArray(this.items)) this.items.add(task);
    else if (this.items.push(task) > LONGEST_LIST) this.items = new Set(this.items);
  }

  delete(task: TaskRecord): void {
    if (!Array.isArray(this.items)) this.items.delete(task);
    else {
      const at = this.items.indexOf(task);
      if (at >= 0) this.items = this.items.toSpliced(at, 1);
    }
  }

  copy(): TaskSet {
    return new TaskSet(Array.isArray(this.items) ? this.items.slice() : new Set(this.items));
  }

  [Symbol.iterator](): Iterator<TaskRecord> {
    return this.items.values();
  }
}

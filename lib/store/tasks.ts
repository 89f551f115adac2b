/** Tasks are nine records in ten and a database is slow for each row, so a row holds a page of them. */
import { setImmediate as breathe } from "node:timers/promises";
import type { RecordChanges, TaskKey, TaskRecord } from "@/lib/model/records";
import type { Bulk } from "./bulk";
import { specReader } from "./specs";
import { type Row, TABLES } from "./tables";
import { decodePage, type Difference, encodePage } from "./task-page";

/** Part of the stored format. A change to one task rewrites its page, so this bounds that cost. */
export const TASKS_PER_PAGE = 64;
const TASKS_PER_BREATH = 8_192;

/** A page that a commit touches. Its tasks are by index, and null where one is removed. */
interface Page {
  readonly workload: string;
  readonly number: number;
  readonly tasks: (TaskRecord | null | undefined)[];
}

class TouchedPages {
  readonly all: Page[] = [];
  private readonly byWorkload = new Map<string, Page[]>();

  /** The first word on a task stands. */
  setIfUnset({ workload, index }: TaskKey, task: TaskRecord | null): void {
    const number = Math.floor(index / TASKS_PER_PAGE);
    let pages = this.byWorkload.get(workload);
    if (!pages) this.byWorkload.set(workload, (pages = []));
    let page = pages[number];
    if (!page) this.all.push((page = pages[number] = { workload, number, tasks: [] }));
    if (page.tasks[index % TASKS_PER_PAGE] === undefined) page.tasks[index % TASKS_PER_PAGE] = task;
  }
}

async function forEach<Item>(items: readonly Item[], visit: (item: Item) => void): Promise<void> {
  for (let at = 0; at < items.length; at++) {
    visit(items[at] as Item);
    if ((at + 1) % TASKS_PER_BREATH === 0) await breathe();
  }
}

function isTask(task: TaskRecord | null | undefined): task is TaskRecord {
  return Boolean(task);
}

/** The caller holds the cluster's lock, so no page changes between being read and written. */
export async function writeTasks(bulk: Bulk, { cluster, tasks }: RecordChanges): Promise<void> {
  const pages = new TouchedPages();
  await forEach(tasks.put, (task) => pages.setIfUnset(task, task));
  await forEach(tasks.remove, (key) => pages.setIfUnset(key, null));

  const keyOf = ({ workload, number }: Page): Row => [cluster.id, workload, number];
  if (cluster.revision > 1) {
    const readSpec = specReader();
    const chunks = bulk.documentsAt<Difference[], Page>(TABLES.tasks, pages.all, keyOf);
    for await (const stored of chunks) {
      for (const page of stored) {
        for (const task of decodePage(page, readSpec)) pages.setIfUnset(task, task);
      }
    }
  }

  const emptied = pages.all.filter((page) => !page.tasks.some(isTask));
  const kept = pages.all.filter((page) => page.tasks.some(isTask));
  await bulk.remove(TABLES.tasks, emptied, keyOf);
  await bulk.put(TABLES.tasks, kept, (page) => [
    ...keyOf(page),
    encodePage(page.tasks.filter(isTask)),
  ]);
}

export async function loadTasks(bulk: Bulk, id: string): Promise<TaskRecord[]> {
  const readSpec = specReader();
  const tasks: TaskRecord[] = [];
  for await (const stored of bulk.documentsOf<Difference[]>(TABLES.tasks, id)) {
    for (const page of stored) tasks.push(...decodePage(page, readSpec));
  }
  return tasks;
}

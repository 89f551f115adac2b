import { type Burst, type Burster, type Outcomes, shortOf } from "@/lib/engine/burst";
import type { ClusterState, NodeBook } from "@/lib/engine/state";
import { compareText } from "@/lib/model/order";
import { burstsOn } from "../api/burst";

const ROWS_SHOWN = 12;

/** Tasks of one workload that fare alike. Amounts are for each. */
export interface BurstRow extends Omit<Burster, "index"> {
  readonly count: number;
  readonly short: Outcomes;
}

export interface BurstCause {
  readonly cause: NonNullable<Burster["cause"]>;
  /** The greediest first. */
  readonly workloads: readonly string[];
  /** What they want beyond their requests. */
  readonly excess: number;
}

export interface BurstView extends Omit<Burst, "tasks"> {
  readonly wanted: number;
  /** How many tasks get less than their request, and by how much in all. */
  readonly squeezed: Readonly<Record<keyof Outcomes, { tasks: number; amount: number }>>;
  readonly systemShort: Outcomes;
  /** The most squeezed first, then the greediest. */
  readonly rows: readonly BurstRow[];
  readonly moreTasks: number;
  readonly causes: readonly BurstCause[];
}

function sumOver(rows: readonly BurstRow[], amountOf: (row: BurstRow) => number): number {
  return rows.reduce((sum, row) => sum + row.count * amountOf(row), 0);
}

function excessOf({ wants, request }: BurstRow): number {
  return Math.max(0, wants - request);
}

function rowsOf(tasks: readonly Burster[]): BurstRow[] {
  const rows = new Map<string, BurstRow>();
  for (const { index: _index, ...task } of tasks) {
    const key = JSON.stringify([task.workload, task.request, task.wants]);
    const count = (rows.get(key)?.count ?? 0) + 1;
    rows.set(key, { ...task, count, short: shortOf(task.request, task.gets) });
  }
  const worst = ({ short }: BurstRow): number => Math.max(short.enforced, short.unenforced);
  return [...rows.values()].sort(
    (one, two) =>
      worst(two) - worst(one) ||
      excessOf(two) - excessOf(one) ||
      compareText(one.workload, two.workload),
  );
}

function burstView({ tasks, ...burst }: Burst): BurstView {
  const rows = rowsOf(tasks);
  const squeezed = (mode: keyof Outcomes): { tasks: number; amount: number } => ({
    tasks: sumOver(rows, ({ short }) => Math.sign(short[mode])),
    amount: sumOver(rows, ({ short }) => short[mode]),
  });
  return {
    ...burst,
    wanted: sumOver(rows, ({ wants }) => wants),
    squeezed: { enforced: squeezed("enforced"), unenforced: squeezed("unenforced") },
    systemShort: shortOf(burst.system.needs, burst.system.gets),
    rows: rows.slice(0, ROWS_SHOWN),
    moreTasks: sumOver(rows.slice(ROWS_SHOWN), () => 1),
    causes: (["ungoverned", "limit-above-request"] as const).flatMap((cause) => {
      const these = rows.filter((row) => row.cause === cause);
      these.sort((one, two) => two.count * excessOf(two) - one.count * excessOf(one));
      const workloads = [...new Set(these.map(({ workload }) => workload))];
      return these.length > 0 ? [{ cause, workloads, excess: sumOver(these, excessOf) }] : [];
    }),
  };
}

export function burstViews(state: ClusterState, node: NodeBook): BurstView[] {
  return burstsOn(state, node).map(burstView);
}

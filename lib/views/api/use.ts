/** Measured use beside requests and limits, of the workloads that have a sample. */
import { z } from "zod";
import type { ClusterState, WorkloadBook } from "@/lib/engine/state";
import { addAmounts, amountOf, amountsFrom, publicAmounts } from "@/lib/model/amounts";
import type { Measured, Use } from "@/lib/model/reported";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { amountColumn, type Column, type Listing, nameKey } from "../listing";
import { type Filter, sortOf } from "../query";
import { amounts } from "./schemas";
import { workloadsPassing } from "./workloads";

/** Less than this unused, a quarter of a core or 256 MiB, is not worth anyone's time. */
const WORTH_NOTING: Readonly<Record<string, number>> = { cpu: 250_000, memory: 256_000 };
const FAR_MORE = 3;

const use = {
  used: amounts.describe("A resource with no sample is left out."),
  requests: amounts,
  limits: amounts.describe("Only where each of the tasks is capped."),
};

export const useSchema = z
  .object({
    workload: z.string(),
    role: z.string(),
    tasks: z.int().describe("Those that have a sample. Each amount is a sum over them."),
    running: z.int(),
    ...use,
    oversized: z
      .array(z.string())
      .describe(`The resources of which it requests ${FAR_MORE} times its use or more.`),
    containers: z.array(z.object({ name: z.string(), ...use })),
  })
  .meta({ id: "Use" });
export type UseItem = z.output<typeof useSchema>;

export interface UseRow extends Measured {
  readonly book: WorkloadBook;
}

function unusedOf({ used, requests }: Use, resource: string): number {
  return amountOf(requests, resource) - (used[resource] ?? amountOf(requests, resource));
}

export function oversizedIn(row: Use): string[] {
  return GOVERNED_RESOURCES.filter(
    (name) =>
      unusedOf(row, name) >= amountOf(WORTH_NOTING, name) &&
      amountOf(row.requests, name) >= FAR_MORE * amountOf(row.used, name),
  );
}

/** Undefined if there is no sample at all. */
export function totalUse(rows: readonly Measured[]): (Use & { tasks: number }) | undefined {
  if (rows.length === 0) return undefined;
  const sumOf = (side: keyof Use): Use[keyof Use] => {
    const sum = rows.reduce((all, row) => addAmounts(all, row[side]), {});
    return amountsFrom(GOVERNED_RESOURCES, (name) =>
      rows.every((row) => name in row[side]) ? amountOf(sum, name) : undefined,
    );
  };
  return {
    tasks: rows.reduce((sum, { tasks }) => sum + tasks, 0),
    used: sumOf("used"),
    requests: sumOf("requests"),
    limits: sumOf("limits"),
  };
}

function publicUse({ used, requests, limits }: Use): Use {
  return {
    used: publicAmounts(used),
    requests: publicAmounts(requests),
    limits: publicAmounts(limits),
  };
}

/** By default, the most unused CPU first. */
export function listUse(state: ClusterState, filter: Filter): Listing<UseRow, UseItem> {
  const { sort = "-unused.cpu", oversized } = filter;
  const { column, resource, descending } = sortOf({ sort });
  const valueOf = (row: UseRow): string | number =>
    column === "unused"
      ? unusedOf(row, resource)
      : column === "used"
        ? amountOf(row.used, resource)
        : nameKey(row.book.record);
  return {
    rows: workloadsPassing(state, filter)
      .flatMap((book) => (book.record.measured ? [{ ...book.record.measured, book }] : []))
      .filter((row) => !oversized || (oversized === "true") === oversizedIn(row).length > 0),
    ordering: {
      keyOf: (row) => [valueOf(row), nameKey(row.book.record)],
      reversed: descending ? 0 : undefined,
    },
    itemOf: (row) => ({
      workload: row.book.record.name,
      role: row.book.record.role,
      tasks: row.tasks,
      running: row.book.running,
      ...publicUse(row),
      oversized: oversizedIn(row),
      containers: row.containers.map((one) => ({ name: one.name, ...publicUse(one) })),
    }),
    columns: () => [
      ["workload", ({ book }) => book.record.name],
      ["role", ({ book }) => book.record.role],
      ["tasks sampled", ({ tasks }) => tasks],
      ...GOVERNED_RESOURCES.flatMap((name) =>
        (["used", "requests", "limits"] as const).map((side): Column<UseRow> =>
          amountColumn(name, side, (row) => row[side][name]),
        ),
      ),
      ["oversized in", (row) => oversizedIn(row).join(" ")],
    ],
  };
}

/** A result as CSV files, in the API's units. */
import { writeCsv } from "@/lib/model/csv-writing";
import type { ReplayResult } from "@/lib/views/api/replay";

export function rolesCsv({ policies }: ReplayResult): string {
  const waits = ["wait p50 (s)", "wait p95 (s)", "mean wait of those started (s)"];
  const rest = ["time at limit (s)", "mean share", "peak share", "most pending"];
  return writeCsv(
    ["policy", "role", "tasks", "never started", "refused", ...waits, ...rest],
    policies.flatMap(({ name, roles }) =>
      roles.map((one) => [
        ...[name, one.role, one.tasks, one.neverStarted, one.refused],
        ...[one.waitP50 ?? "never", one.waitP95 ?? "never", one.waitMean],
        ...[one.timeAtLimit, one.meanShare, one.peakShare, one.peakPending],
      ]),
    ),
  );
}

/** A row for each policy and step of time, and a column for each series. */
export function timelineCsv({ policies, step }: ReplayResult): string {
  const tables = policies.map(({ name, roles, use }) => ({
    name,
    columns: [
      ...use.map(({ resource, series }) => ({ header: `use of ${resource}`, values: series })),
      ...roles.flatMap(({ role, share, limit, pending }) => [
        { header: `share of ${role}`, values: share },
        { header: `limit of ${role}`, values: limit },
        { header: `pending in ${role}`, values: pending },
      ]),
    ],
  }));
  return writeCsv(
    ["policy", "from (s)", ...(tables[0]?.columns ?? []).map(({ header }) => header)],
    tables.flatMap(({ name, columns }) =>
      (columns[0]?.values ?? []).map((_, at) => [
        name,
        Number((at * step).toFixed(3)),
        ...columns.map(({ values }) => values[at] ?? null),
      ]),
    ),
  );
}

export function download(name: string, csv: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\uFEFF", csv], { type: "text/csv" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

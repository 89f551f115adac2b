/** What an import was understood to be, shown before it is applied. */
import type { ReactNode } from "react";
import { fromPublic } from "@/lib/model/amounts";
import { counted, formatAmount, formatExact, formatNumber, listed } from "@/lib/model/format";
import type { ColumnReading, Diagnostic, FileReading, Tally } from "@/lib/model/imports";
import { resourceLabel } from "@/lib/model/resources";
import type { ClusterItem } from "@/lib/views/api/schemas";
import { type Column, Table } from "../table/table";
import { SeverityIcon } from "../ui/notice";
import { Card } from "../ui/page";

export function Diagnostics({ diagnostics }: { diagnostics: readonly Diagnostic[] }): ReactNode {
  return (
    <ul aria-label="Diagnostics" className="divide-y border-t empty:hidden">
      {diagnostics.map(({ severity, file, line, message }, at) => (
        <li key={at} className="flex gap-2.5 px-4 py-2 wrap-anywhere">
          <SeverityIcon severity={severity} />
          <span>
            <span className="text-muted">
              {file}
              {line !== undefined && `, line ${line}`}:
            </span>{" "}
            {message}
          </span>
        </li>
      ))}
    </ul>
  );
}

export function Totals({ cluster: { counts, resources } }: { cluster: ClusterItem }): ReactNode {
  const figures = [
    ["Nodes", formatNumber(counts.nodes)],
    ...Object.entries(resources).map(([name, { capacity }]) => {
      const amount = fromPublic(name, capacity);
      return [
        `${resourceLabel(name)} capacity`,
        formatAmount(name, amount),
        formatExact(name, amount),
      ];
    }),
    ["Workloads", formatNumber(counts.workloads)],
    ["Tasks running", formatNumber(counts.running)],
    ["Tasks waiting", formatNumber(counts.pending)],
  ];
  return (
    <dl className="flex flex-wrap gap-x-10 gap-y-3 px-4 pb-4">
      {figures.map(([name, figure, exact = figure]) => (
        <div key={name}>
          <dt className="text-xs text-muted">{name}</dt>
          <dd className="text-lg font-medium">{figure}</dd>
          {exact !== figure && <dd className="text-xs text-muted">{exact}</dd>}
        </div>
      ))}
    </dl>
  );
}

function Names({
  label,
  noun,
  tally: { count, names },
}: {
  label: string;
  noun?: string;
  tally: Tally;
}): ReactNode {
  if (count === 0) return null;
  const rest = count > names.length ? [`${formatNumber(count - names.length)} more`] : [];
  return (
    <details className="open:basis-full">
      <summary className="w-fit rounded">
        {noun ? counted(count, noun) : formatNumber(count)} {label}
      </summary>
      <p className="mt-1 text-xs wrap-anywhere text-muted">{listed([...names, ...rest])}</p>
    </details>
  );
}

interface ChangesProps {
  tallies: Record<"added" | "changed" | "unchanged" | "missing", Tally>;
  /** What is counted, where the card's heading does not say. */
  noun?: string;
  removes: boolean;
}

export function Changes({ tallies, noun, removes }: ChangesProps): ReactNode {
  const fate = removes ? "missing, to be removed" : "missing, to be kept";
  return (
    <div className="flex flex-wrap gap-x-5 gap-y-2 px-4 pb-3">
      <Names label="added" noun={noun} tally={tallies.added} />
      <Names label="changed" noun={noun} tally={tallies.changed} />
      <Names label="unchanged" noun={noun} tally={tallies.unchanged} />
      <Names label={fate} noun={noun} tally={tallies.missing} />
    </div>
  );
}

const COLUMNS: readonly Column<ColumnReading>[] = [
  { heading: "Column", kind: "name", className: "wrap-anywhere", cell: ({ header }) => header },
  {
    heading: "Read as",
    cell: ({ meaning }) => meaning ?? <span className="text-muted">not used</span>,
  },
  { heading: "Example", className: "text-muted wrap-anywhere", cell: ({ example }) => example },
];

export function FileCard({
  reading,
  removes,
}: {
  reading: FileReading;
  removes: boolean;
}): ReactNode {
  const { file, kind, rows, columns } = reading;
  return (
    <Card
      title={file}
      aside={<span className="text-muted">{counted(rows, kind.slice(0, -1))}</span>}
    >
      <Changes tallies={reading} removes={removes} />
      <Table
        label={`Columns of ${file}`}
        columns={COLUMNS}
        items={columns}
        keyOf={(column) => String(columns.indexOf(column))}
        empty={null}
      />
    </Card>
  );
}

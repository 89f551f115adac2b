import type { ReactNode } from "react";
import { formatAmount, formatPercent } from "@/lib/model/format";
import type { Use } from "@/lib/model/reported";
import { GOVERNED_RESOURCES, resourceLabel } from "@/lib/model/resources";
import { type Column, Table } from "../table/table";
import { Card } from "../ui/page";

function Against({
  resource,
  of,
  side,
}: {
  resource: string;
  of: Use;
  side: "requests" | "limits";
}): ReactNode {
  const [used, bound] = [of.used[resource], of[side][resource]];
  if (!bound) return <span className="text-muted">{side === "limits" ? "uncapped" : "none"}</span>;
  return (
    <>
      {formatAmount(resource, bound)}
      {used !== undefined && (
        <span className="block text-xs text-muted">{formatPercent(used / bound)} used</span>
      )}
    </>
  );
}

/** For each of CPU and memory: the use, the request and the limit. */
export function columnsOfUse<Row extends Use>(isSorted: boolean): Column<Row>[] {
  return GOVERNED_RESOURCES.flatMap((resource): Column<Row>[] => [
    {
      heading: `${resourceLabel(resource)} used`,
      kind: "number",
      sort: isSorted ? `used.${resource}` : undefined,
      cell: ({ used: { [resource]: used } }) =>
        used === undefined ? (
          <span className="text-muted">unknown</span>
        ) : (
          <span className="font-medium">{formatAmount(resource, used)}</span>
        ),
    },
    {
      heading: `${resourceLabel(resource)} request`,
      kind: "number",
      sort: isSorted ? `unused.${resource}` : undefined,
      cell: (row) => <Against resource={resource} of={row} side="requests" />,
    },
    {
      heading: `${resourceLabel(resource)} limit`,
      kind: "number",
      cell: (row) => <Against resource={resource} of={row} side="limits" />,
    },
  ]);
}

type NamedUse = Use & { readonly name: string };

export function UseCard({
  rows,
  aside,
}: {
  rows: readonly NamedUse[];
  aside?: ReactNode;
}): ReactNode {
  const columns: Column<NamedUse>[] = [
    { heading: "Of", kind: "name", className: "wrap-anywhere", cell: ({ name }) => name },
    ...columnsOfUse<NamedUse>(false),
  ];
  return (
    <Card title="Measured use" aside={aside}>
      <Table
        label="Measured use"
        columns={columns}
        items={rows}
        keyOf={(row) => String(rows.indexOf(row))}
        empty={null}
      />
    </Card>
  );
}

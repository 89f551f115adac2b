import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { type Amounts, amountOf, resourcesIn } from "@/lib/model/amounts";
import { describeAmount, formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import type { NodeTypeRow } from "@/lib/views/pages/settings";
import { OpenForm } from "../forms/sheet-context";
import { type Column, Nothing, Table } from "../table/table";
import { Chips } from "../ui/badge";
import { Link } from "../ui/link";
import { Card, Empty } from "../ui/page";

/** A zero is kept, since it is a capacity of its own. */
function sizeText(amounts: Amounts, unset: string): ReactNode {
  const parts = resourcesIn(amounts).map((one) => describeAmount(one, amountOf(amounts, one)));
  return parts.join(", ") || <Nothing>{unset}</Nothing>;
}

function columnsOf(cluster: string): Column<NodeTypeRow>[] {
  return [
    {
      heading: "Node type",
      kind: "name",
      cell: ({ record }) => <span className="font-medium wrap-anywhere">{record.name}</span>,
    },
    {
      heading: "Nodes",
      kind: "number",
      className: "md:w-0 md:pr-8!",
      cell: ({ record, nodes }) => (
        <Link href={clusterPath(cluster, ["nodes"], { nodeType: record.name })} className="link">
          {formatNumber(nodes)}
        </Link>
      ),
    },
    { heading: "Machine size", cell: ({ record }) => sizeText(record.machine, "unknown") },
    { heading: "Manual capacity", cell: ({ record }) => sizeText(record.capacity, "none") },
    {
      heading: "Labels",
      cell: ({ record }) => (
        <Chips texts={Object.entries(record.labels).map((pair) => pair.join("="))} />
      ),
    },
    {
      heading: "Actions",
      kind: "actions",
      className: "md:py-0!",
      cell: ({ record, nodes, isDefined }) => (
        <>
          {isDefined && nodes === 0 && (
            <OpenForm
              variant="quiet"
              aria-label={`Remove ${record.name}`}
              opens={{ form: "removeNodeType", props: { nodeType: record.name } }}
            >
              Remove
            </OpenForm>
          )}
          <OpenForm
            variant="quiet"
            aria-label={`Edit ${record.name}`}
            opens={{ form: "nodeType", props: { type: record, nodes } }}
          >
            Edit
          </OpenForm>
        </>
      ),
    },
  ];
}

export function NodeTypes({
  cluster,
  rows,
}: {
  cluster: string;
  rows: readonly NodeTypeRow[];
}): ReactNode {
  const add = (
    <OpenForm opens={{ form: "nodeType", props: {} }}>
      <Plus /> Add node type
    </OpenForm>
  );
  return (
    <Card title="Node types" aside={add}>
      <Table
        label="Node types"
        columns={columnsOf(cluster)}
        items={rows}
        keyOf={({ record }) => record.name}
        empty={
          <Empty title="No node types">
            A type holds the size and labels of like nodes, so that they are edited once for all.
          </Empty>
        }
      />
    </Card>
  );
}

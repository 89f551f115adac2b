import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { writeCsv } from "@/lib/model/csv-writing";
import { formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { type Move, REASON_LABELS } from "@/lib/model/rebalancing";
import { useCluster } from "../shell/cluster-context";
import type { Address } from "../table/address";
import { Pager } from "../table/pager";
import { type Column, Table } from "../table/table";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { Card } from "../ui/page";

const PAGE_SIZE = 50;

type Step = Move & { readonly step: number };

/** From the plan in hand, so that the file holds exactly the moves that are shown. */
function download(cluster: string, moves: readonly Move[]): void {
  const csv = writeCsv(
    ["step", "workload", "index", "from", "to", "reason"],
    moves.map(({ workload, index, from, to, reason }, at) => [
      at + 1,
      workload,
      index,
      from,
      to,
      reason,
    ]),
  );
  const href = URL.createObjectURL(new Blob(["\uFEFF", csv], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${cluster}-moves.csv` }).click();
  URL.revokeObjectURL(href);
}

interface MovesProps {
  address: Address;
  page: number;
  moves: readonly Move[];
}

export function Moves({ address, page: asked, moves }: MovesProps): ReactNode {
  const { id } = useCluster();
  const page = Math.max(1, Math.min(asked, Math.ceil(moves.length / PAGE_SIZE)));
  const first = (page - 1) * PAGE_SIZE;
  const items = moves
    .slice(first, first + PAGE_SIZE)
    .map((move, at) => ({ ...move, step: first + at + 1 }));
  const link = (list: string, name: string): ReactNode => (
    <Link href={clusterPath(id, [list, name])} className="link wrap-anywhere">
      {name}
    </Link>
  );
  const columns: Column<Step>[] = [
    {
      heading: "Step",
      kind: "number",
      className: "md:w-0",
      cell: ({ step }) => formatNumber(step),
    },
    {
      heading: "Task",
      kind: "name",
      cell: ({ workload, index }) => (
        <>
          {link("workloads", workload)} <span className="text-muted">#{index}</span>
        </>
      ),
    },
    { heading: "From", cell: ({ from }) => link("nodes", from) },
    { heading: "To", cell: ({ to }) => link("nodes", to) },
    { heading: "Why", kind: "wide", cell: ({ reason }) => REASON_LABELS[reason] },
  ];
  return (
    <Card
      title="The moves, in order"
      aside={
        <Button onClick={() => download(id, moves)}>
          <Download /> Export CSV
        </Button>
      }
    >
      <Table
        label="Moves"
        address={address}
        columns={columns}
        items={items}
        keyOf={({ step }) => String(step)}
        empty={null}
      />
      <Pager address={address} table={{ items, page, pageSize: PAGE_SIZE, total: moves.length }} />
    </Card>
  );
}

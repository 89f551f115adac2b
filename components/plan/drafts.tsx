import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { DraftRecord } from "@/lib/model/drafts";
import { formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import type { TablePage } from "@/lib/views/select";
import { OpenForm } from "../forms/sheet-context";
import type { ViewProps } from "../table/address";
import { Pager } from "../table/pager";
import { type Column, Table } from "../table/table";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Card, Empty, Page } from "../ui/page";
import { Time } from "../ui/time";

export function Drafts({ cluster, address, view }: ViewProps<TablePage<DraftRecord>>): ReactNode {
  const columns: Column<DraftRecord>[] = [
    {
      heading: "Draft",
      kind: "name",
      cell: ({ id, name, applied }) => (
        <>
          <Link
            href={clusterPath(cluster, ["plan", id])}
            className="font-medium wrap-anywhere hover:text-accent"
          >
            {name}
          </Link>{" "}
          {applied && <Badge>applied</Badge>}
        </>
      ),
    },
    { heading: "Steps", kind: "number", cell: ({ steps }) => formatNumber(steps.length) },
    { heading: "Last changed", kind: "number", cell: ({ updatedAt }) => <Time at={updatedAt} /> },
  ];
  const add = (
    <OpenForm variant="primary" opens={{ form: "newDraft", props: {} }}>
      <Plus /> New draft
    </OpenForm>
  );
  const lead = (
    <>
      Draft several edits together, and see before beside after. To see a policy over time,{" "}
      <Link href={clusterPath(cluster, ["replay"])} className="link">
        replay demand
      </Link>
      .
    </>
  );
  return (
    <Page title="Plan" lead={lead} actions={add}>
      <Card title="Drafts">
        <Table
          label="Drafts"
          columns={columns}
          items={view.items}
          keyOf={({ id }) => id}
          empty={
            <Empty title="No drafts yet">
              Move quota between teams, add nodes, lose a zone or rebalance. Nothing real changes
              until you apply it.
            </Empty>
          }
        />
        <Pager address={address} table={view} />
      </Card>
    </Page>
  );
}

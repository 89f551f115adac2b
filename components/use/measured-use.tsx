import type { ReactNode } from "react";
import { amountOf } from "@/lib/model/amounts";
import { counted, formatAmount, formatNumber, listed } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { resourceNoun } from "@/lib/model/resources";
import type { UsePageRow, UseView } from "@/lib/views/pages/use";
import type { ViewProps } from "../table/address";
import { Choice, SearchBox } from "../table/controls";
import { Pager } from "../table/pager";
import { type Column, Table } from "../table/table";
import { NoMatch, Toolbar } from "../table/toolbar";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Card, Empty, Page } from "../ui/page";
import { RoleName } from "../ui/role";
import { columnsOfUse } from "./use-card";

const SIZES = [
  { value: "", label: "All that have a sample" },
  { value: "true", label: "Oversized only" },
];

function Lead({ view: { total, oversized } }: { view: UseView }): ReactNode {
  if (!total) return "What the tasks really use, beside what they request.";
  const parts = Object.entries(total.used).map(
    ([name, used]) =>
      `${formatAmount(name, used)} of the ${formatAmount(name, amountOf(total.requests, name))}`,
  );
  return (
    <>
      At their last sample, {counted(total.tasks, "task")} used <b>{listed(parts)}</b> that they
      request.{" "}
      {oversized > 0 && (
        <>
          <b>{counted(oversized, "workload")}</b> used a third of a request or less. One sample can
          miss a peak.
        </>
      )}
    </>
  );
}

export function MeasuredUse({ cluster, address, view }: ViewProps<UseView>): ReactNode {
  const columns: Column<UsePageRow>[] = [
    {
      heading: "Workload",
      kind: "name",
      sort: "name",
      cell: ({ workload, oversized }) => (
        <>
          <Link
            href={clusterPath(cluster, ["workloads", workload])}
            className="font-medium wrap-anywhere hover:text-accent"
          >
            {workload}
          </Link>{" "}
          {oversized.length > 0 && (
            <Badge tone="warning">oversized in {listed(oversized.map(resourceNoun))}</Badge>
          )}
        </>
      ),
    },
    {
      heading: "Role",
      cell: ({ role }) => (
        <RoleName role={role} href={clusterPath(cluster, ["roles", role.path])} />
      ),
    },
    {
      heading: "Sampled",
      kind: "number",
      cell: ({ tasks, running }) => `${formatNumber(tasks)} of ${formatNumber(running)}`,
    },
    ...columnsOfUse<UsePageRow>(true),
  ];
  const empty =
    Object.keys(address.parameters).length > 0 ? (
      <NoMatch address={address} noun="workloads" />
    ) : (
      <Empty title="No samples">
        Use is measured where a Kubernetes cluster is connected, and its metrics-server answers.
      </Empty>
    );
  return (
    <Page title="Use" lead={<Lead view={view} />}>
      <Card>
        <Toolbar cluster={cluster} list="use" address={address}>
          <SearchBox address={address} label="Search workloads" />
          <Choice address={address} name="oversized" label="Size" options={SIZES} />
        </Toolbar>
        <Table
          label="Use"
          address={address}
          columns={columns}
          items={view.table.items}
          keyOf={({ workload }) => workload}
          empty={empty}
        />
        <Pager address={address} table={view.table} />
      </Card>
    </Page>
  );
}

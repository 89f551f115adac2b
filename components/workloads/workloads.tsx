import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { EVERY_NODE } from "@/lib/model/records";
import type { WorkloadRow, WorkloadsView } from "@/lib/views/pages/workloads";
import { Legend, NEUTRAL, Stack, Swatch } from "../bars/stack";
import { OpenForm } from "../forms/sheet-context";
import { GroupChoice, SchedulerTable } from "../roles/schedulers";
import { changed, type ViewProps } from "../table/address";
import { Choice, SearchBox } from "../table/controls";
import { Pager } from "../table/pager";
import { type Column, Table } from "../table/table";
import { NoMatch, Toolbar } from "../table/toolbar";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Card, Empty, Page } from "../ui/page";
import { roleColour, RoleName } from "../ui/role";
import { RequestAndLimit, requestColumn } from "./amounts";

type Props = ViewProps<WorkloadsView>;

const STATUSES = [
  { value: "", label: "Running or waiting" },
  { value: "pending", label: "With tasks waiting" },
  { value: "running", label: "With tasks running" },
];

const LEGEND = [
  { label: "running", mark: <Swatch fill="solid" colour={NEUTRAL} /> },
  { label: "waiting", mark: <Swatch fill="outlined" colour={NEUTRAL} /> },
];

export function WaitingCount({ count }: { count: number }): ReactNode {
  return (
    <span className={count > 0 ? "font-medium text-warning" : "text-muted"}>
      {formatNumber(count)}
    </span>
  );
}

function Lead({ address, view: { table, running, pending, waitingWorkloads } }: Props): ReactNode {
  return (
    <>
      <b>{counted(table.total, "workload")}</b> with <b>{counted(running, "task")}</b> running.{" "}
      {pending === 0 ? (
        "Nothing is waiting."
      ) : (
        <>
          <Link href={changed(address, { status: "pending" })} className="link">
            <b>{counted(pending, "task")}</b>
          </Link>{" "}
          of {counted(waitingWorkloads, "workload")} {pending === 1 ? "is" : "are"} waiting.
        </>
      )}
    </>
  );
}

function TasksByRole({ address, view: { byRole, otherRoles } }: Props): ReactNode {
  const scale = Math.max(...byRole.map(({ running, pending }) => running + pending));
  const title = otherRoles > 0 ? `Tasks of the ${byRole.length} busiest roles` : "Tasks by role";
  return (
    <Card title={title} aside={<Legend entries={LEGEND} />}>
      <ul className="grid grid-cols-[1fr_auto] items-center gap-x-5 gap-y-2 px-4 pb-4 md:grid-cols-[fit-content(16rem)_1fr_auto]">
        {byRole.map(({ role, running, pending }) => (
          <li key={role.path} className="col-span-full grid grid-cols-subgrid items-center gap-y-1">
            <RoleName role={role} href={changed(address, { role: role.path })} />
            <div aria-hidden className="relative h-3.5 max-md:order-last max-md:col-span-2">
              <Stack
                scale={scale}
                segments={[
                  { amount: running, fill: "solid", colour: roleColour(role), title: "running" },
                  { amount: pending, fill: "outlined", colour: roleColour(role), title: "waiting" },
                ]}
              />
            </div>
            <span className="text-right">
              {formatNumber(running)} <span className="text-muted">running,</span>{" "}
              {formatNumber(pending)} <span className="text-muted">waiting</span>
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function columnsOf({ cluster, address, view: { resources } }: Props): Column<WorkloadRow>[] {
  return [
    {
      heading: "Workload",
      kind: "name",
      sort: "name",
      className: "md:min-w-44",
      cell: ({ name, replicas }) => (
        <>
          <Link
            href={clusterPath(cluster, ["workloads", name])}
            className="font-medium wrap-anywhere hover:text-accent"
          >
            {name}
          </Link>{" "}
          {replicas === EVERY_NODE && <Badge>every node</Badge>}
        </>
      ),
    },
    {
      heading: "Role",
      sort: "role",
      className: "md:min-w-36",
      cell: ({ role }) => <RoleName role={role} href={changed(address, { role: role.path })} />,
    },
    {
      heading: "Running",
      kind: "number",
      sort: "-running",
      cell: ({ running }) => formatNumber(running),
    },
    {
      heading: "Waiting",
      kind: "number",
      sort: "-pending",
      cell: ({ pending }) => <WaitingCount count={pending} />,
    },
    ...resources.map((resource): Column<WorkloadRow> => ({
      ...requestColumn(resource),
      sort: `-requests.${resource}`,
      cell: (workload) => <RequestAndLimit resource={resource} of={workload} />,
    })),
    {
      heading: "Actions",
      kind: "actions",
      className: "md:py-0!",
      cell: ({ name, replicas, replicaSets }) => (
        <OpenForm
          variant="quiet"
          aria-label={`Scale ${name}`}
          opens={{ form: "scale", props: { workload: name, replicas, setOf: replicaSets } }}
        >
          Scale
        </OpenForm>
      ),
    },
  ];
}

export function Workloads(props: Props): ReactNode {
  const { cluster, address, view } = props;
  const filtered = Object.keys(address.parameters).length > 0;
  const actions = (
    <>
      <OpenForm opens={{ form: "fit", props: {} }}>Will it fit?</OpenForm>
      <OpenForm variant="primary" opens={{ form: "workload", props: {} }}>
        <Plus /> Add workload
      </OpenForm>
    </>
  );
  return (
    <Page title="Workloads" lead={<Lead {...props} />} actions={actions}>
      {view.schedulers ? (
        <Card title="Schedulers, their roles and what is left">
          <SchedulerTable {...props} view={view.schedulers} />
        </Card>
      ) : (
        view.byRole.length > 1 && <TasksByRole {...props} />
      )}
      <Card>
        <Toolbar cluster={cluster} list="workloads" address={address}>
          <SearchBox address={address} label="Search names and roles" />
          <Choice address={address} name="status" label="Status" options={STATUSES} />
          {view.hasSchedulers && <GroupChoice address={address} />}
        </Toolbar>
        <Table
          label="Workloads"
          address={address}
          columns={columnsOf(props)}
          items={view.table.items}
          keyOf={({ name }) => name}
          groupOf={view.schedulers && (({ scheduler }) => scheduler ?? "No scheduler")}
          empty={
            filtered ? (
              <NoMatch address={address} noun="workloads" />
            ) : (
              <Empty title="No workloads yet">
                Add one or import a file of them, and its tasks are placed at once.
              </Empty>
            )
          }
        />
        <Pager address={address} table={view.table} />
      </Card>
    </Page>
  );
}

import clsx from "clsx";
import type { ReactNode } from "react";
import { counted, describeAmounts, formatNumber } from "@/lib/model/format";
import { amountsFrom, isNothing, resourcesIn } from "@/lib/model/amounts";
import { clusterPath } from "@/lib/model/paths";
import { formatPorts, mergePorts } from "@/lib/model/ports";
import { PODS } from "@/lib/model/reported";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { formatTaint } from "@/lib/model/taints";
import type { NodeTaskRow, NodeView } from "@/lib/views/pages/node";
import { roleLegend } from "../bars/load-bar";
import { LoadPanel } from "../bars/load-panel";
import { Legend } from "../bars/stack";
import { OpenForm } from "../forms/sheet-context";
import { FindingsCard } from "../overview/finding-list";
import { ReservationTable } from "../reservations/reservation-table";
import type { ViewProps } from "../table/address";
import { Pager } from "../table/pager";
import { type Column, Table } from "../table/table";
import { ExportLink } from "../table/toolbar";
import { Chips } from "../ui/badge";
import { Link } from "../ui/link";
import { Card, Empty, Facts, Page } from "../ui/page";
import { RoleName } from "../ui/role";
import {
  describeReplica,
  describeSource,
  RequestAndLimit,
  requestColumn,
} from "../workloads/amounts";
import { RuntimeLimitsCard } from "../workloads/runtime-limits";
import { BurstCard } from "./burst";
import { CapacitySteps } from "./capacity-steps";
import { StateBadge } from "./state-badge";

type Props = ViewProps<NodeView>;

function taskColumns({ cluster, view: { loads } }: Props): Column<NodeTaskRow>[] {
  // A cluster may have many load metrics, few of which any one node's tasks name.
  const named = loads.filter(
    ({ resource, requested, limits }) =>
      GOVERNED_RESOURCES.includes(resource) || (resource !== PODS && requested + limits > 0),
  );
  return [
    {
      heading: "Task",
      kind: "name",
      sort: "workload",
      className: "md:min-w-56",
      cell: ({ workload, index, containers, ...replica }) => (
        <>
          <Link
            href={clusterPath(cluster, ["workloads", workload])}
            className="font-medium wrap-anywhere hover:text-accent"
          >
            {workload}
          </Link>{" "}
          <span className="text-muted">
            #{index} {describeReplica(replica)}
          </span>
          {containers.map(({ name }) => (
            <div
              key={name}
              className="mt-1 max-w-64 truncate pl-3 text-xs text-muted max-md:hidden"
            >
              {name}
            </div>
          ))}
        </>
      ),
    },
    {
      heading: "Role",
      className: "md:min-w-36",
      cell: ({ role }) => (
        <RoleName role={role} href={clusterPath(cluster, ["roles", role.path])} />
      ),
    },
    {
      heading: "Takes from",
      cell: (task) => <span className="text-muted">{describeSource(task)}</span>,
    },
    ...named.map(({ resource }): Column<NodeTaskRow> => ({
      ...requestColumn(resource),
      cell: (task) => (
        <>
          <RequestAndLimit resource={resource} of={task} />
          {task.containers.map((container) => (
            <div key={container.name} className="mt-1 text-xs text-muted">
              <span className="md:sr-only">{container.name}: </span>
              <RequestAndLimit resource={resource} of={container} container />
            </div>
          ))}
        </>
      ),
    })),
  ];
}

function Lead({ view: { record, loads, table, tasks } }: Props): ReactNode {
  const runs = (
    <>
      <b>{counted(tasks, "task")}</b>
      {tasks > table.total && ` (${formatNumber(tasks - table.total)} of others)`}
    </>
  );
  if (record.state !== "active")
    return (
      <>
        It runs {runs}, and takes no more while it is {record.state}.
      </>
    );
  const free = amountsFrom(
    loads.map(({ resource }) => resource),
    (resource) => loads.find((load) => load.resource === resource && load.free < Infinity)?.free,
  );
  return (
    <>
      It runs {runs}, and has <b>{isNothing(free) ? "no room" : describeAmounts(free)}</b> free.
    </>
  );
}

function Actions({ view: { record, table, reservations } }: Props): ReactNode {
  const nodes = [record.name];
  const changes = (
    [
      ["Activate", "active"],
      ["Cordon", "cordoned"],
      ["Drain", "drained"],
    ] as const
  ).filter(([, state]) => state !== record.state);
  const removal = { node: record.name, tasks: table.total, reservations: reservations.length };
  return (
    <>
      <OpenForm opens={{ form: "reserve", props: { nodes } }}>Reserve</OpenForm>
      {changes.map(([label, state]) => (
        <OpenForm key={state} opens={{ form: "nodeState", props: { nodes, state } }}>
          {label}
        </OpenForm>
      ))}
      <OpenForm opens={{ form: "node", props: { node: record } }}>Edit</OpenForm>
      <OpenForm opens={{ form: "removeNode", props: removal }}>Remove</OpenForm>
    </>
  );
}

function Details({
  view: { record, os, isPublic, derivations, ports, reservations },
}: Props): ReactNode {
  const labels = Object.entries(record.labels).map((pair) => pair.join("="));
  return (
    <div className="grid gap-5 xl:grid-cols-[4fr_3fr_3fr]">
      <CapacitySteps derivations={derivations} />
      <Card title="Ports">
        <Facts
          facts={[
            ["Offered", formatPorts(record.ports) || "none"],
            ["In use", formatPorts(ports.used) || "none"],
            [
              "Reserved",
              formatPorts(mergePorts(...reservations.map((one) => one.record.ports))) || "none",
            ],
            ["Free", formatPorts(ports.free) || "none"],
          ]}
        />
      </Card>
      <Card title="Identity">
        <Facts
          facts={[
            ["Agent id", record.agentId],
            ["Agent", isPublic ? "public" : "private"],
            ["Node type", record.nodeType],
            ["System", os && (os === "linux" ? "Linux" : "Windows")],
            ["Fault domain", record.faultDomain],
            ["Upgrade domain", record.upgradeDomain],
            ["Labels", labels.length > 0 && <Chips texts={labels} />],
            ["Taints", record.taints && <Chips texts={record.taints.map(formatTaint)} />],
          ]}
        />
      </Card>
    </div>
  );
}

export function NodeDetail(props: Props): ReactNode {
  const { cluster, address, view } = props;
  const { record, loads, findings, reservations, table } = view;
  return (
    <Page
      title={
        <>
          {record.name} <StateBadge state={record.state} />
        </>
      }
      parent={{ href: clusterPath(cluster, ["nodes"]), label: "Nodes" }}
      lead={<Lead {...props} />}
      actions={<Actions {...props} />}
    >
      <FindingsCard findings={findings} />
      <Card title="Requests against limits" aside={<Legend entries={roleLegend(loads)} />}>
        <LoadPanel loads={loads} used={record.used} />
      </Card>
      <Card
        title="Tasks"
        aside={
          table.total > 0 && (
            <ExportLink cluster={cluster} list="tasks" parameters={{ node: record.name }} />
          )
        }
      >
        <Table
          label="Tasks"
          address={address}
          columns={taskColumns(props).map((column) => ({
            ...column,
            className: clsx(column.className, "align-top"),
          }))}
          items={table.items}
          keyOf={({ workload, index }) => `${index} ${workload}`}
          empty={
            <Empty title={view.tasks > 0 ? "None of your tasks runs here" : "No task runs here"} />
          }
        />
        <Pager address={address} table={table} />
      </Card>
      {reservations.length > 0 && (
        <Card title="Reservations">
          <ReservationTable
            cluster={cluster}
            resources={resourcesIn(...reservations.map((one) => one.record.resources))}
            rows={reservations}
            empty={null}
          />
        </Card>
      )}
      {view.tasks > 0 && view.bursts.length > 0 && (
        <BurstCard cluster={cluster} bursts={view.bursts} isEnforced={view.isEnforced} />
      )}
      <Details {...props} />
      {view.limits.length > 0 && (
        <RuntimeLimitsCard
          limits={view.limits}
          os={view.os}
          aside={<ExportLink cluster={cluster} list="limits" parameters={{ node: record.name }} />}
        />
      )}
    </Page>
  );
}

import type { ReactNode } from "react";
import { hasReplicaSets } from "@/lib/engine/partitions";
import type { ContainerAmounts } from "@/lib/engine/task-spec";
import { isNothing, resourcesIn } from "@/lib/model/amounts";
import { isSameData } from "@/lib/model/equal";
import { counted, describeAmounts, formatNumber } from "@/lib/model/format";
import { describeHolding } from "@/lib/model/holdings";
import { heededBy } from "@/lib/model/lists";
import { clusterPath } from "@/lib/model/paths";
import { EVERY_NODE } from "@/lib/model/records";
import type { Explanation } from "@/lib/views/api/explanation";
import type { TaskRow, WorkloadView } from "@/lib/views/pages/workloads";
import { OpenForm } from "../forms/sheet-context";
import { FindingsCard } from "../overview/finding-list";
import { changed, type ViewProps } from "../table/address";
import { Choice } from "../table/controls";
import { Pager } from "../table/pager";
import { type Column, Table } from "../table/table";
import { ExportLink } from "../table/toolbar";
import { Badge } from "../ui/badge";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { Card, Empty, Page } from "../ui/page";
import { Time } from "../ui/time";
import { UseCard } from "../use/use-card";
import { describeReplica, describeSource, RequestAndLimit, requestColumn } from "./amounts";
import { PlacementCard } from "./placement";
import { RuntimeLimitsCard } from "./runtime-limits";
import { WhyHere, WhyItWaits } from "./why";

type Props = ViewProps<WorkloadView>;

const STATUSES = [
  { value: "", label: "Running or waiting" },
  { value: "pending", label: "Waiting" },
  { value: "running", label: "Running" },
];

function Lead({
  cluster,
  view: { name, running, pending, nodes, requests, record, isUneven },
}: Props): ReactNode {
  return (
    <>
      <b>{formatNumber(running)}</b> of its {counted(running + pending, "task")}{" "}
      {running === 1 || running + pending === 1 ? "runs" : "run"}
      {nodes > 0 && (
        <>
          , on{" "}
          <Link href={clusterPath(cluster, ["nodes"], { workload: name })} className="link">
            {counted(nodes, "node")}
          </Link>
        </>
      )}
      {pending > 0 && (
        <>
          , and <b>{formatNumber(pending)}</b> {pending === 1 ? "is" : "are"} waiting
        </>
      )}
      . {isUneven ? "They differ in size; the last" : "Each"}{" "}
      {record.primaryRequests && !isNothing(record.primaryRequests) && "secondary "}requests{" "}
      {isNothing(requests) ? "nothing" : <b>{describeAmounts(requests)}</b>}
      {record.process !== undefined &&
        !isNothing(requests) &&
        ", in a shared process whose CPU and memory count once on each node"}
      .
    </>
  );
}

function Size({ view }: Props): ReactNode {
  const { requests, limits, primary, containers } = view;
  const tasks: ContainerAmounts[] = [
    ...(primary ? [{ name: "Each primary", ...primary }] : []),
    { name: primary ? "Each secondary" : "Each task", requests, limits },
  ];
  const rows = [...tasks, ...containers];
  const resources = resourcesIn(
    { cpu: 0, memory: 0 },
    ...rows.flatMap((row) => [row.requests, row.limits]),
  );
  const columns: Column<ContainerAmounts>[] = [
    {
      heading: "Part",
      kind: "name",
      cell: (row) =>
        tasks.includes(row) ? (
          <span className="font-medium">{row.name}</span>
        ) : (
          <span className="wrap-anywhere md:pl-3">
            {row.name}{" "}
            <span className="text-muted">
              {row.cpuShares ? counted(row.cpuShares, "CPU share") : (row.host ?? "container")}
            </span>
          </span>
        ),
    },
    ...resources.map((resource): Column<ContainerAmounts> => ({
      ...requestColumn(resource),
      cell: (row) => (
        <RequestAndLimit resource={resource} of={row} container={!tasks.includes(row)} />
      ),
    })),
  ];
  return (
    <Card title="Requests against limits">
      <Table
        label="Requests against limits"
        columns={columns}
        items={rows}
        keyOf={(row) => `${tasks.indexOf(row)} ${row.name}`}
        empty={null}
      />
    </Card>
  );
}

function taskColumns({ cluster, address, view }: Props): Column<TaskRow>[] {
  const { name, replicas, record, table } = view;
  const differ = table.items.some(
    ({ spec }) => !isSameData([spec.requests, spec.ports], [view.requests, record.ports]),
  );
  const holds: Column<TaskRow> = {
    heading: "Requests",
    cell: ({ spec }) => describeHolding({ resources: spec.requests, ports: spec.ports }),
  };
  const nodeLink = (node: string): ReactNode => (
    <Link href={clusterPath(cluster, ["nodes", node])} className="link wrap-anywhere">
      {node}
    </Link>
  );
  return [
    {
      heading: "Task",
      kind: "name",
      sort: "index",
      cell: (task) => (
        <>
          #{task.index} <span className="text-muted">{describeReplica(task)}</span>
        </>
      ),
    },
    {
      heading: "Node",
      sort: "node",
      cell: ({ node, pinnedTo }) =>
        node === null ? (
          <>
            <Badge tone="warning">waiting</Badge>
            {pinnedTo !== null && <> for {nodeLink(pinnedTo)}</>}
          </>
        ) : (
          nodeLink(node)
        ),
    },
    ...(differ ? [holds] : []),
    {
      heading: "Takes from",
      cell: (task) =>
        task.node !== null && <span className="text-muted">{describeSource(task)}</span>,
    },
    { heading: "Submitted", cell: ({ submittedAt }) => <Time at={submittedAt} /> },
    { heading: "Started", cell: ({ startedAt }) => startedAt !== null && <Time at={startedAt} /> },
    {
      heading: "Actions",
      kind: "actions",
      className: "md:py-0!",
      cell: ({ index, node }) => (
        <>
          <Link
            href={changed(address, { show: index, page: address.parameters.page })}
            aria-label={`Why task ${index} ${node === null ? "waits" : "is here"}`}
            className={buttonClass("quiet")}
          >
            Why?
          </Link>
          {replicas !== EVERY_NODE && !hasReplicaSets(record) && (
            <OpenForm
              variant="quiet"
              aria-label={`Finish task ${index}`}
              opens={{ form: "finishTask", props: { workload: name, index } }}
            >
              Finish
            </OpenForm>
          )}
        </>
      ),
    },
  ];
}

export function WorkloadDetail(props: Props & { explanation: Explanation }): ReactNode {
  const { cluster, address, view, explanation } = props;
  const Why = explanation.node === undefined ? WhyItWaits : WhyHere;
  const { name, replicas, record, findings, runtime, table } = view;
  const { measured } = record;
  const actions = (
    <>
      <OpenForm
        variant="primary"
        opens={{ form: "scale", props: { workload: name, replicas, setOf: view.replicaSets } }}
      >
        Scale
      </OpenForm>
      {replicas !== EVERY_NODE && (
        <OpenForm opens={{ form: "fit", props: { workload: name, role: record.role } }}>
          Will more fit?
        </OpenForm>
      )}
      <OpenForm opens={{ form: "workload", props: { workload: record } }}>Edit</OpenForm>
      <OpenForm
        opens={{ form: "upgrading", props: { workload: name, upgrading: !record.upgrading } }}
      >
        {record.upgrading ? "End upgrade" : "Mark as upgrading"}
      </OpenForm>
      <OpenForm
        opens={{
          form: "removeWorkload",
          props: { workload: name, tasks: view.running + view.pending },
        }}
      >
        Remove
      </OpenForm>
    </>
  );
  const tools = (
    <div className="flex flex-wrap gap-2">
      <Choice address={address} name="status" label="Status" options={STATUSES} />
      <ExportLink
        cluster={cluster}
        list="tasks"
        parameters={{ ...heededBy("tasks", address.parameters), workload: name }}
      />
    </div>
  );
  return (
    <Page
      title={
        <>
          {name} {record.upgrading && <Badge tone="accent">upgrading</Badge>}
        </>
      }
      parent={{ href: clusterPath(cluster, ["workloads"]), label: "Workloads" }}
      lead={<Lead {...props} />}
      actions={actions}
    >
      {explanation.index !== undefined && <Why cluster={cluster} explanation={explanation} />}
      <FindingsCard findings={findings} />
      <div className="grid items-start gap-5 xl:grid-cols-[2fr_1fr]">
        <Size {...props} />
        <PlacementCard cluster={cluster} view={view} />
      </div>
      {measured && (
        <UseCard
          rows={[
            {
              ...measured,
              name: `${formatNumber(measured.tasks)} of its ${counted(view.running, "task")}`,
            },
            ...(measured.containers.length > 1 ? measured.containers : []),
          ]}
        />
      )}
      <Card title="Tasks" aside={tools}>
        <Table
          label="Tasks"
          address={address}
          columns={taskColumns(props)}
          items={table.items}
          keyOf={({ index }) => String(index)}
          empty={<Empty title="No tasks to show" />}
        />
        <Pager address={address} table={table} />
      </Card>
      {runtime.limits && (
        <RuntimeLimitsCard
          limits={[runtime.limits]}
          note={
            runtime.node
              ? `The Windows rate is that on ${runtime.node}.`
              : "The Windows rate depends on the node."
          }
          aside={<ExportLink cluster={cluster} list="limits" parameters={{ workload: name }} />}
        />
      )}
    </Page>
  );
}

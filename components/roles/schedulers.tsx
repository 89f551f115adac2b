/** Each scheduler with the roles that it serves, their quotas and what is left of them. */
import { CornerDownRight } from "lucide-react";
import type { ReactNode } from "react";
import { amountOf } from "@/lib/model/amounts";
import { formatAmount, formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { resourceLabel } from "@/lib/model/resources";
import type { SchedulerItem, SchedulersView } from "@/lib/views/pages/schedulers";
import { QuotaBar, QuotaText } from "../bars/quota-bar";
import type { Address, ViewProps } from "../table/address";
import { Choice } from "../table/controls";
import { type Column, Nothing, Table } from "../table/table";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Empty } from "../ui/page";
import { RoleName } from "../ui/role";
import { QuotaButton } from "./quota-button";

const GROUPINGS = [
  { value: "", label: "Not grouped" },
  { value: "scheduler", label: "By scheduler" },
];

export function GroupChoice({ address }: { address: Address }): ReactNode {
  return <Choice address={address} name="group" label="Grouping" options={GROUPINGS} />;
}

function Name({ cluster, item }: { cluster: string; item: SchedulerItem }): ReactNode {
  const { scheduler, level, host } = item;
  return (
    <div className="flex gap-1.5" style={{ paddingLeft: `${Math.max(0, level - 1) * 1.25}rem` }}>
      {level > 0 && <CornerDownRight className="mt-0.5 size-3.5 shrink-0 text-muted" />}
      <div className="min-w-0 wrap-anywhere">
        <Link
          href={clusterPath(cluster, ["workloads"], { scheduler })}
          className="font-medium hover:text-accent"
        >
          {scheduler}
        </Link>
        {host && (
          <p className="text-xs text-muted">
            <Link href={clusterPath(cluster, ["workloads", host.name])} className="hover:underline">
              {host.parent ? `a task of ${host.parent}` : `runs as ${host.name}`}
            </Link>{" "}
            {!host.runs && <Badge tone="warning">not running</Badge>}
          </p>
        )}
      </div>
    </div>
  );
}

function Use({ item, at }: { item: SchedulerItem; at: number }): ReactNode {
  const use = item.uses[at];
  const left = use && item.left[use.resource];
  if (!use || !item.role || (left === undefined && use.counted + use.waiting === 0)) {
    return <Nothing>none, no limit</Nothing>;
  }
  const own = amountOf(item.requested, use.resource);
  return (
    <div className="flex flex-col gap-1 text-xs">
      <QuotaBar role={item.role} use={use} />
      <div className="flex flex-wrap gap-x-3">
        <QuotaText use={use} />
        {left !== undefined && (
          <span className="text-muted">{formatAmount(use.resource, Math.max(0, left))} left</span>
        )}
        {own !== use.counted && (
          <span className="text-muted">{formatAmount(use.resource, own)} by this scheduler</span>
        )}
      </div>
    </div>
  );
}

export function SchedulerTable({
  cluster,
  view: { resources, table },
}: ViewProps<SchedulersView>): ReactNode {
  const isFirst = (item: SchedulerItem): boolean =>
    table.items.find(({ scheduler }) => scheduler === item.scheduler) === item;
  const columns: Column<SchedulerItem>[] = [
    {
      heading: "Scheduler",
      kind: "name",
      className: "md:w-52 md:min-w-44 align-top",
      cell: (item) =>
        isFirst(item) ? (
          <Name cluster={cluster} item={item} />
        ) : (
          <span className="md:sr-only">{item.scheduler}</span>
        ),
    },
    {
      heading: "Role",
      className: "md:w-48 md:min-w-40 align-top",
      cell: ({ role, running, pending }) =>
        role && (
          <>
            <RoleName role={role} href={clusterPath(cluster, ["roles", role.path])} />
            <p className="text-xs text-muted">
              {formatNumber(running)} running
              {pending > 0 && (
                <span className="text-warning">, {formatNumber(pending)} waiting</span>
              )}
            </p>
          </>
        ),
    },
    ...resources.flatMap((resource, at): Column<SchedulerItem>[] =>
      table.items.some(
        ({ uses, left }) => uses[at]?.counted || uses[at]?.waiting || resource in left,
      )
        ? [
            {
              heading: resourceLabel(resource),
              kind: "wide",
              className: "md:min-w-44 align-top",
              cell: (item) => <Use item={item} at={at} />,
            },
          ]
        : [],
    ),
    {
      heading: "Actions",
      kind: "actions",
      className: "align-top",
      cell: ({ role, quota }) => role && <QuotaButton role={role.path} quota={quota} />,
    },
  ];
  return (
    <Table
      label="Schedulers"
      columns={columns}
      items={table.items}
      keyOf={({ scheduler, role }) => `${role?.path} ${scheduler}`}
      empty={
        <Empty title="No schedulers to show">A workload can name the scheduler that runs it.</Empty>
      }
    />
  );
}

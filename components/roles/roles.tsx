import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { counted, formatAmount, formatNumber, formatPart } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { resourceLabel, resourceNoun } from "@/lib/model/resources";
import { depthOf } from "@/lib/model/role-path";
import type { RoleRow, RolesView } from "@/lib/views/pages/roles";
import type { SchedulersView } from "@/lib/views/pages/schedulers";
import { QUOTA_LEGEND, QuotaBar, QuotaDetails, QuotaText } from "../bars/quota-bar";
import { Legend } from "../bars/stack";
import { OpenForm } from "../forms/sheet-context";
import type { ViewProps } from "../table/address";
import { Choice, SearchBox } from "../table/controls";
import { Pager } from "../table/pager";
import { type Column, Nothing, Table } from "../table/table";
import { NoMatch, Toolbar } from "../table/toolbar";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Card, Empty, Page } from "../ui/page";
import { Time } from "../ui/time";
import { QuotaButton } from "./quota-button";
import { GroupChoice, SchedulerTable } from "./schedulers";
import { TreeName } from "./tree-name";

type Props = ViewProps<RolesView>;

const ORDERS = [
  { value: "", label: "By name" },
  { value: "-limit", label: "Nearest their limit first" },
  { value: "-pending", label: "Most waiting first" },
  { value: "-running", label: "Most running first" },
];

function Lead({ view: { total, limits } }: Props): ReactNode {
  const [nearest] = limits.nearest;
  if (total === 0)
    return "A role is a team or tenant. It exists while a workload, quota, weight or reservation names it.";
  if (!nearest)
    return (
      <>
        <b>{counted(total, "role")}</b>, with no limit set.
      </>
    );
  const { resource, counted: used, limit } = nearest.use;
  return (
    <>
      <b>{formatNumber(limits.limited)}</b> of {counted(total, "role")}{" "}
      {limits.limited === 1 ? "has" : "have"} a limit. <b>{nearest.role.path}</b>{" "}
      {limits.limited > 1 ? "is nearest to it, at" : "is at"}{" "}
      <b>{formatPart(resource, used, limit)}</b>
      {used > limit
        ? `, ${formatAmount(resource, used - limit)} past its ${resourceNoun(resource)} limit.`
        : used === limit
          ? `: its ${resourceNoun(resource)} has run out.`
          : `: ${resourceNoun(resource)} runs out first, with ${formatAmount(resource, limit - used)} left.`}
    </>
  );
}

function RoleCell({ cluster, row }: { cluster: string; row: RoleRow }): ReactNode {
  const { role, running, pending, quota } = row;
  const level = depthOf(role.path) - 1;
  const tasks = (status: "running" | "pending", count: number, className: string): ReactNode => (
    <Link
      href={clusterPath(cluster, ["workloads"], { role: role.path, status })}
      className={`whitespace-nowrap hover:underline ${className}`}
    >
      {formatNumber(count)} {status === "pending" ? "waiting" : status}
    </Link>
  );
  return (
    <TreeName role={role} level={level} href={clusterPath(cluster, ["roles", role.path])}>
      {tasks("running", running, "")}
      {pending > 0 && tasks("pending", pending, "text-warning")}
      {quota?.expiresAt !== undefined && (
        <span>
          Quota lapses <Time at={quota.expiresAt} />
        </span>
      )}
    </TreeName>
  );
}

function columnsOf(props: Props): Column<RoleRow>[] {
  return [
    {
      heading: "Role",
      kind: "name",
      className: "md:min-w-48 align-top",
      cell: (row) => <RoleCell cluster={props.cluster} row={row} />,
    },
    ...props.view.resources.map((resource, at): Column<RoleRow> => ({
      heading: resourceLabel(resource),
      kind: "wide",
      sort: `-consumed.${resource}`,
      className: "md:w-1/5 md:min-w-36 align-top",
      cell: ({ role, uses, tightest }) => {
        const use = uses[at];
        if (!use || (use.limit === Infinity && use.counted + use.waiting + use.guarantee === 0)) {
          return <Nothing>none, no limit</Nothing>;
        }
        return (
          <div className="flex flex-col gap-1 text-xs">
            <QuotaBar role={role} use={use} />
            <div className="flex flex-wrap items-baseline gap-x-3">
              <QuotaText use={use} />
              {tightest === resource && (
                <Badge>{use.counted >= use.limit ? "has run out" : "runs out first"}</Badge>
              )}
              <QuotaDetails use={use} />
            </div>
          </div>
        );
      },
    })),
    {
      heading: "Weight",
      kind: "number",
      sort: "-weight",
      className: "md:w-0 align-top",
      cell: ({ role, weight, setWeight }) => (
        <OpenForm
          variant="quiet"
          aria-label={`Weight of ${role.path}: ${weight}`}
          className="md:-mt-1 md:-mr-2"
          otherwise={formatNumber(weight, 6)}
          opens={{ form: "weight", props: { role: role.path, weight: setWeight } }}
        >
          {formatNumber(weight, 6)}
        </OpenForm>
      ),
    },
    {
      heading: "Actions",
      kind: "actions",
      className: "align-top max-md:self-end",
      cell: ({ role, quota }) => <QuotaButton role={role.path} quota={quota} />,
    },
  ];
}

export function Roles(
  props: Props & { schedulers: { any: boolean; view: SchedulersView | undefined } },
): ReactNode {
  const { cluster, address, view, schedulers } = props;
  const filtered = Object.keys(address.parameters).length > 0;
  const actions = (
    <>
      <OpenForm opens={{ form: "weight", props: {} }}>Set a weight</OpenForm>
      <OpenForm variant="primary" opens={{ form: "quota", props: {} }}>
        <Plus /> Set a quota
      </OpenForm>
    </>
  );
  if (schedulers.view) {
    return (
      <Page title="Roles" lead={<Lead {...props} />} actions={actions}>
        <Card>
          <Toolbar cluster={cluster} list="schedulers" address={address}>
            <SearchBox address={address} label="Search roles" />
            <GroupChoice address={address} />
          </Toolbar>
          <SchedulerTable {...props} view={schedulers.view} />
          <Pager address={address} table={schedulers.view.table} />
        </Card>
      </Page>
    );
  }
  return (
    <Page title="Roles" lead={<Lead {...props} />} actions={actions}>
      <Card>
        <Toolbar cluster={cluster} list="roles" address={address}>
          <SearchBox address={address} label="Search roles" />
          <Choice address={address} name="sort" label="Order of siblings" options={ORDERS} />
          {schedulers.any && <GroupChoice address={address} />}
        </Toolbar>
        {view.table.total > 0 && (
          <div className="flex flex-wrap justify-between gap-x-8 gap-y-1 px-4 pb-3 text-xs text-muted">
            <Legend entries={QUOTA_LEGEND} />
            <p>
              Each row covers the roles below it. With no limit, a bar is drawn against a
              parent&apos;s, or the whole cluster.
            </p>
          </div>
        )}
        <Table
          label="Roles"
          address={address}
          columns={columnsOf(props)}
          items={view.table.items}
          keyOf={({ role }) => role.path}
          empty={
            filtered ? (
              <NoMatch address={address} noun="roles" />
            ) : (
              <Empty title="No roles yet">
                Set a quota or add a workload, and its role appears here.
              </Empty>
            )
          }
        />
        <Pager address={address} table={view.table} />
      </Card>
    </Page>
  );
}

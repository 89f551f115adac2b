import type { ReactNode } from "react";
import { amountOf } from "@/lib/model/amounts";
import {
  counted,
  describeAmounts,
  formatAmount,
  formatNumber,
  formatPart,
  listed,
  underHeading,
} from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import type { RequestRules } from "@/lib/model/records";
import { GOVERNED_RESOURCES, resourceLabel, resourceNoun } from "@/lib/model/resources";
import type { History } from "@/lib/views/api/history";
import type { RequestItem } from "@/lib/views/api/quota-requests";
import type { RoleResource, RoleView, RoleWorkload } from "@/lib/views/pages/role";
import { QUOTA_LEGEND, QuotaBar, QuotaDetails, QuotaText } from "../bars/quota-bar";
import { Legend } from "../bars/stack";
import { OpenForm } from "../forms/sheet-context";
import { Trend } from "../history/trend";
import { Requests } from "../inbox/requests";
import { LeadViewButton } from "../shell/lead-view";
import type { ViewProps } from "../table/address";
import { Pager } from "../table/pager";
import { type Column, Table } from "../table/table";
import { ExportLink } from "../table/toolbar";
import { Link } from "../ui/link";
import { SeverityIcon } from "../ui/notice";
import { Card, Empty, Page } from "../ui/page";
import { roleColour, RoleName } from "../ui/role";
import { Time } from "../ui/time";
import { UseCard } from "../use/use-card";
import { WaitingCount } from "../workloads/workloads";
import { ResourceQuotas } from "./resource-quotas";

type Props = ViewProps<RoleView>;

function moreText(count: number, most: number): string {
  return count >= most ? `${formatNumber(most)} or more` : formatNumber(count);
}

function Lead({ view: { role, tightest, running, pending, table, mostAsked } }: Props): ReactNode {
  const largest =
    table.page === 1 ? table.items.find(({ moreFit }) => moreFit !== undefined) : undefined;
  const fit = largest?.moreFit ?? 0;
  const more = largest && (
    <>
      {" "}
      <b>
        {fit === 0 ? "No more" : `${moreText(fit, mostAsked)}${fit < mostAsked ? " more" : ""}`}
      </b>{" "}
      {fit === 1 ? "replica" : "replicas"} of {largest.name} {fit === 1 ? "fits" : "fit"}.{" "}
      {fit < mostAsked && (
        <OpenForm
          variant="quiet"
          className="-my-1"
          opens={{
            form: "fit",
            props: { workload: largest.name, role: largest.role.path, count: fit + 1 },
          }}
        >
          What stops the next?
        </OpenForm>
      )}
    </>
  );
  if (!tightest) {
    return (
      <>
        <b>{counted(running, "task")}</b> running and {formatNumber(pending)} waiting, under no
        limit.{more}
      </>
    );
  }
  const { resource, counted: used, limit } = tightest.use;
  return (
    <>
      <b>{formatPart(resource, used, limit)}</b>
      {tightest.role.path !== role.path && `, in the limit of ${tightest.role.path}`}.{" "}
      {resourceLabel(resource)}{" "}
      {used >= limit
        ? "has run out"
        : `runs out first, with ${formatAmount(resource, limit - used)} left`}
      .{more}
    </>
  );
}

function Left({
  view: { role },
  of: { use, left, holder, limits, uncapped },
}: Props & { of: RoleResource }): ReactNode {
  const { resource } = use;
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <div className="flex flex-wrap items-baseline justify-between gap-x-3">
        <h3 className="font-medium wrap-anywhere">{resourceLabel(resource)}</h3>
        <p className="text-lg">
          {left === Infinity ? (
            <span className="text-muted">no limit</span>
          ) : (
            <>
              <b className="font-semibold">{formatAmount(resource, Math.max(0, left))}</b> left
            </>
          )}
        </p>
      </div>
      <QuotaBar role={role} use={use} />
      <p className="flex flex-wrap gap-x-3 text-xs">
        <QuotaText use={use} />
        <QuotaDetails use={use} />
      </p>
      <p className="text-xs wrap-anywhere text-muted empty:hidden">
        {holder !== undefined &&
          holder !== role.path &&
          `The ${resourceNoun(resource)} limit of ${holder} is what binds. `}
        {GOVERNED_RESOURCES.includes(resource) &&
          `Its tasks' own limits add up to ${formatAmount(resource, limits)}${uncapped > 0 ? `, and ${counted(uncapped, "task is", "tasks are")} uncapped` : ""}.`}
      </p>
    </div>
  );
}

function Waits({ cluster, view: { role, waits, waitingWorkloads } }: Props): ReactNode {
  if (waits.length === 0) return null;
  const all = (
    <Link
      href={clusterPath(cluster, ["workloads"], { role: role.path, status: "pending" })}
      className="link"
    >
      {counted(waitingWorkloads, "workload")}
    </Link>
  );
  return (
    <Card title="What waits, and why" aside={all}>
      <ul className="divide-y border-t">
        {waits.map(({ workload, pending, reason }) => (
          <li key={workload} className="flex gap-2.5 px-4 py-2.5 wrap-anywhere">
            <SeverityIcon severity="warning" />
            <p className="min-w-0">
              <span className="font-medium">{workload}</span>, {counted(pending, "task")}. {reason}{" "}
              <Link
                href={clusterPath(cluster, ["workloads", workload])}
                className="link"
                aria-label={`See the fixes for ${workload}`}
              >
                See the fixes
              </Link>
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Users({
  cluster,
  address,
  view: { role, table, resources, mostAsked },
}: Props): ReactNode {
  const columns: Column<RoleWorkload>[] = [
    {
      heading: "Workload",
      kind: "name",
      className: "md:min-w-52",
      cell: ({ name }) => (
        <Link
          href={clusterPath(cluster, ["workloads", name])}
          className="font-medium wrap-anywhere hover:text-accent"
        >
          {name}
        </Link>
      ),
    },
    {
      heading: "Role",
      className: "md:min-w-36",
      cell: (one) => (
        <RoleName role={one.role} href={clusterPath(cluster, ["roles", one.role.path])} />
      ),
    },
    { heading: "Running", kind: "number", cell: ({ running }) => formatNumber(running) },
    { heading: "Waiting", kind: "number", cell: ({ pending }) => <WaitingCount count={pending} /> },
    ...resources.map(({ use: { resource } }): Column<RoleWorkload> => ({
      heading: `${resourceLabel(resource)} held`,
      kind: "number",
      cell: ({ holds }) =>
        underHeading(resource, formatAmount(resource, amountOf(holds, resource))),
    })),
    {
      heading: "More that fit",
      kind: "number",
      cell: ({ moreFit }) =>
        moreFit === undefined ? (
          <span className="text-muted">every node</span>
        ) : (
          moreText(moreFit, mostAsked)
        ),
    },
  ];
  return (
    <Card
      title="What uses it"
      aside={<ExportLink cluster={cluster} list="workloads" parameters={{ role: role.path }} />}
    >
      <Table
        label="Workloads"
        columns={columns}
        items={table.items}
        keyOf={({ name }) => name}
        empty={<Empty title="It has no workloads" />}
      />
      <Pager address={address} table={table} />
    </Card>
  );
}

function Idle({ cluster, view: { role, idle, idleCount } }: Props): ReactNode {
  if (idle.length === 0) return null;
  const all = (
    <Link href={clusterPath(cluster, ["reservations"], { role: role.path })} className="link">
      {counted(idleCount, "reservation")}
    </Link>
  );
  return (
    <Card title="Reserved and idle" aside={all}>
      <ul className="divide-y border-t">
        {idle.map(({ record, idle: amounts }) => (
          <li key={record.id} className="px-4 py-2.5 wrap-anywhere">
            <span className="font-medium">{describeAmounts(amounts)}</span> on {record.node}, in
            reservation {record.id} for {record.role}
            {record.idleSince !== undefined && (
              <span className="text-muted">
                , unused since <Time at={record.idleSince} />
              </span>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function describeRules({ require, maxLimitRatio }: RequestRules): string {
  const requests = require.length > 0 ? [`must request ${listed(require.map(resourceNoun))}`] : [];
  const limits =
    maxLimitRatio === undefined
      ? []
      : [`needs limits of at most ${formatNumber(maxLimitRatio, 6)} times its requests`];
  return [...requests, ...limits].join(", and ");
}

function Rules({ view: { role, rules, breaches } }: Props): ReactNode {
  const own = rules.find((one) => one.role === role.path)?.rules;
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-1 border-t px-4 py-2 text-xs wrap-anywhere text-muted">
      <p className="min-w-0 flex-1 basis-72">
        Quota counts requests, so work with only limits, or with neither, escapes it.
        {rules.map((one) => ` Work of ${one.role} ${describeRules(one.rules)}.`)}
        {breaches.first && (
          <span className="block text-warning">
            {counted(breaches.count, "older workload breaks", "older workloads break")} a rule.{" "}
            {breaches.first}
          </span>
        )}
      </p>
      <OpenForm
        variant="quiet"
        className="-mr-2"
        opens={{ form: "rules", props: { role: role.path, rules: own } }}
      >
        Rules for requests
      </OpenForm>
    </div>
  );
}

export function RoleDetail(
  props: Props & { history: History; requests: readonly RequestItem[] },
): ReactNode {
  const { cluster, address, view, history, requests } = props;
  const { role, quota, weight, resources, lapse, namespace, measured } = view;
  const actions = (
    <>
      <LeadViewButton role={role.path} />
      <OpenForm opens={{ form: "fit", props: { role: role.path } }}>Will it fit?</OpenForm>
      <OpenForm opens={{ form: "weight", props: { role: role.path, weight } }}>
        Weight: {formatNumber(weight, 6)}
      </OpenForm>
      <OpenForm variant="primary" opens={{ form: "quota", props: { role: role.path, quota } }}>
        {quota ? "Edit quota" : "Set quota"}
      </OpenForm>
      <OpenForm variant="primary" opens={{ form: "ask", props: { role: role.path } }}>
        Ask for more
      </OpenForm>
    </>
  );
  return (
    <Page
      title={role.path}
      parent={{ href: clusterPath(cluster, ["roles"]), label: "Roles" }}
      lead={<Lead {...props} />}
      actions={actions}
    >
      {quota?.expiresAt !== undefined && (
        <p className="flex gap-2.5 rounded-lg border bg-surface px-4 py-2.5 wrap-anywhere">
          <SeverityIcon severity="notice" />
          <span>
            This quota lapses <Time at={quota.expiresAt} />. Then {lapse}
          </span>
        </p>
      )}
      <Requests title="Open requests" cluster={cluster} requests={requests} />
      <Card title="What is left" aside={<Legend entries={QUOTA_LEGEND} />}>
        <div className="grid gap-x-10 gap-y-5 px-4 pb-4 md:grid-cols-[repeat(auto-fit,minmax(18rem,1fr))]">
          {resources.map((one) => (
            <Left key={one.use.resource} {...props} of={one} />
          ))}
        </div>
        <Rules {...props} />
      </Card>
      {namespace && <ResourceQuotas namespace={namespace} />}
      <Waits {...props} />
      {measured && (
        <UseCard
          rows={[
            {
              ...measured,
              name: `${formatNumber(measured.tasks)} of its ${counted(view.running, "task")}`,
            },
          ]}
          aside={
            <Link href={clusterPath(cluster, ["use"], { role: role.path })} className="link">
              By workload
            </Link>
          }
        />
      )}
      <Users {...props} />
      <Idle {...props} />
      <Trend address={address} history={history} colour={roleColour(role)} limitName="Limit" />
    </Page>
  );
}

import type { ReactNode } from "react";
import { counted, describeAmounts, formatNumber, formatPercent } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { isNothing } from "@/lib/model/amounts";
import { resourceLabel, resourceNoun } from "@/lib/model/resources";
import type { History } from "@/lib/views/api/history";
import type { OverviewView } from "@/lib/views/pages/overview";
import { roleLegend } from "../bars/load-bar";
import { LoadPanel, type LoadPart } from "../bars/load-panel";
import { QUOTA_LEGEND, QuotaBar, QuotaText } from "../bars/quota-bar";
import { Legend } from "../bars/stack";
import { OpenForm } from "../forms/sheet-context";
import { Trend } from "../history/trend";
import { NoNodes } from "../nodes/no-nodes";
import type { ViewProps } from "../table/address";
import { Link } from "../ui/link";
import { Card, Empty, Page } from "../ui/page";
import { RoleName } from "../ui/role";
import { FindingLine } from "./finding-list";

type Props = ViewProps<OverviewView>;

function Lead({ view: { nodes, running, pending, loads } }: Props): ReactNode {
  const [fullest] = loads
    .filter(({ capacity, requested }) => requested > 0 && capacity > 0 && capacity < Infinity)
    .map(({ resource, requested, capacity }) => ({ resource, use: requested / capacity }))
    .sort((one, two) => two.use - one.use);
  return (
    <>
      <b>{counted(running, "task")}</b> {running === 1 ? "runs" : "run"} on{" "}
      <b>{counted(nodes, "node")}</b>, and{" "}
      {pending === 0 ? (
        "nothing is"
      ) : (
        <>
          <b>{formatNumber(pending)}</b> {pending === 1 ? "is" : "are"}
        </>
      )}{" "}
      waiting.
      {fullest && (
        <>
          {" "}
          The fullest resource is {resourceNoun(fullest.resource)}, with{" "}
          <b>{formatPercent(fullest.use)}</b> requested.
        </>
      )}
    </>
  );
}

function Findings({ cluster, view: { findings, findingGroups } }: Props): ReactNode {
  const all = findings.total > 0 && (
    <Link href={clusterPath(cluster, ["findings"])} className="link">
      {counted(findings.total, "finding")}
      {findings.critical > 0 && `, ${formatNumber(findings.critical)} critical`}
    </Link>
  );
  return (
    <Card title="Needs attention" aside={all}>
      {findings.total === 0 && (
        <p className="border-t px-4 py-3 text-muted">
          Nothing does: no node is overcommitted, no role is near its limit, and no work waits.
        </p>
      )}
      <ul className="divide-y border-t empty:hidden">
        {findingGroups.flatMap(({ worst, more }) =>
          worst.map((finding, at) => (
            <FindingLine
              key={finding.message}
              finding={finding}
              aside={
                more > 0 &&
                at === worst.length - 1 && (
                  <Link
                    href={clusterPath(cluster, ["findings"], { finding: finding.kind })}
                    className="link text-muted max-md:ml-6.5"
                  >
                    {formatNumber(more)} more like this
                  </Link>
                )
              }
            />
          )),
        )}
      </ul>
    </Card>
  );
}

function Capacity({ cluster, view: { loads } }: Props): ReactNode {
  const linkTo = (part: LoadPart, resource: string): string => {
    if (part === "requested")
      return clusterPath(cluster, ["roles"], { sort: `-consumed.${resource}` });
    if (part === "idleReserved")
      return clusterPath(cluster, ["reservations"], { sort: `-idle.${resource}` });
    if (part === "held") return clusterPath(cluster, ["roles"]);
    return clusterPath(
      cluster,
      ["nodes"],
      part === "offline" ? { group: "state" } : { sort: `-${part}.${resource}` },
    );
  };
  return (
    <Card title="Who holds what" aside={<Legend entries={roleLegend(loads)} />}>
      <LoadPanel loads={loads} linkTo={linkTo} />
    </Card>
  );
}

function NearestLimit({ cluster, view: { nearestLimit } }: Props): ReactNode {
  const any = nearestLimit.length > 0;
  return (
    <Card title="Roles nearest their limit">
      <ul className="divide-y border-t">
        {nearestLimit.map(({ role, use }) => (
          <li key={role.path} className="flex flex-col gap-1 px-4 py-3">
            <div className="flex flex-wrap justify-between gap-x-4">
              <RoleName role={role} href={clusterPath(cluster, ["roles", role.path])} />
              <span>
                <span className="text-muted">{resourceLabel(use.resource)}</span>{" "}
                <QuotaText use={use} />
              </span>
            </div>
            <QuotaBar role={role} use={use} />
          </li>
        ))}
      </ul>
      {any && <Legend entries={QUOTA_LEGEND} className="border-t px-4 py-3" />}
      {!any && (
        <Empty
          title="No role has a limit"
          actions={<OpenForm opens={{ form: "quota", props: {} }}>Set a quota</OpenForm>}
        >
          A limit caps what a role and the roles below it may consume.
        </Empty>
      )}
    </Card>
  );
}

function Waiting({ cluster, view: { waiting, waitingWorkloads, waitingFor } }: Props): ReactNode {
  const all = waitingWorkloads > 0 && (
    <Link href={clusterPath(cluster, ["workloads"], { status: "pending" })} className="link">
      {counted(waitingWorkloads, "workload")}
    </Link>
  );
  return (
    <Card title="Waiting" aside={all}>
      <ul className="divide-y border-t">
        {waiting.map(({ name, role, running, pending }) => (
          <li
            key={name}
            className="grid grid-cols-[1fr_auto] gap-x-4 px-4 py-2.5 sm:grid-cols-[1fr_1fr_7rem]"
          >
            <Link
              href={clusterPath(cluster, ["workloads", name])}
              className="font-medium wrap-anywhere hover:text-accent"
            >
              {name}
            </Link>
            <span className="text-muted max-sm:order-last">
              <RoleName role={role} />
            </span>
            <span className="text-right whitespace-nowrap">
              {running > 0 && `${formatNumber(pending)} of `}
              {counted(running + pending, "task")}
            </span>
          </li>
        ))}
      </ul>
      {!isNothing(waitingFor) && (
        <p className="border-t px-4 py-2.5 text-muted">
          In all, waiting tasks ask for {describeAmounts(waitingFor)}.
        </p>
      )}
      {waiting.length === 0 && <Empty title="Nothing is waiting">Every task has a node.</Empty>}
    </Card>
  );
}

export function Overview(props: Props & { history: History }): ReactNode {
  const { cluster, address, view, history } = props;
  const blank = view.nodes === 0 && view.pending === 0;
  return (
    <Page
      title="Overview"
      lead={blank ? "There is nothing to show until the cluster has nodes." : <Lead {...props} />}
    >
      {view.nodes === 0 && (
        <Card>
          <NoNodes cluster={cluster} />
        </Card>
      )}
      {!blank && <Findings {...props} />}
      {view.nodes > 0 && <Capacity {...props} />}
      {!blank && (
        <div className="grid gap-5 xl:grid-cols-2">
          <NearestLimit {...props} />
          <Waiting {...props} />
        </div>
      )}
      {!blank && (
        <Trend
          address={address}
          history={history}
          colour="var(--color-accent)"
          limitName="Capacity"
        />
      )}
    </Page>
  );
}

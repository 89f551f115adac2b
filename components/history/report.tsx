import type { ReactNode } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { resourceLabel } from "@/lib/model/resources";
import { depthOf } from "@/lib/model/role-path";
import { HOUR } from "@/lib/model/spans";
import type { Report, ReportLine } from "@/lib/views/api/report";
import type { RoleRef } from "@/lib/views/pages/palette";
import { spanText } from "../replay/figures";
import { TreeName } from "../roles/tree-name";
import type { ViewProps } from "../table/address";
import { type Column, Table } from "../table/table";
import { ExportLink } from "../table/toolbar";
import { Button } from "../ui/button";
import { Card, Empty, Page } from "../ui/page";
import { Time } from "../ui/time";
import { PrintButton } from "./print-button";
import { PeriodChoice } from "./trend";

type Props = ViewProps<Report> & { name: string; roleOf: (path: string) => RoleRef };

/** Every row is on the page, so that it prints whole. Past this many, only the upper levels are. */
const MOST_ROWS = 200;

function figure(amount: number | undefined): ReactNode {
  return amount ? formatNumber(amount, amount < 10 ? 1 : 0) : <span className="text-muted">0</span>;
}

function Lead({ view: { from, to, sampledHours, simulated, cluster, units } }: Props): ReactNode {
  const hours = (Date.parse(to) - Date.parse(from)) / HOUR;
  const sampled =
    sampledHours > 0 && sampledHours < 1
      ? `only ${counted(Math.round(sampledHours * 60), "minute")}`
      : formatNumber(sampledHours, 1);
  return (
    <>
      From <Time at={Date.parse(from)} /> to <Time at={Date.parse(to)} />, tasks requested{" "}
      <b>
        {figure(cluster.requested.cpu)} {units.cpu}
      </b>{" "}
      and{" "}
      <b>
        {figure(cluster.requested.memory)} {units.memory}
      </b>
      . Samples cover {sampled} of its {counted(hours, "hour")}.
      {simulated && " Some of them are simulated."}
    </>
  );
}

function columnsOf({ cluster, view: { units, roles }, roleOf }: Props): Column<ReportLine>[] {
  const number = (heading: string, cell: Column<ReportLine>["cell"]): Column<ReportLine> => ({
    heading,
    cell,
    kind: "number",
    className: "whitespace-normal! md:py-2!",
  });
  const wait = (seconds: number | undefined): ReactNode =>
    seconds === undefined ? (
      <span className="text-muted">none</span>
    ) : (
      <span className="whitespace-nowrap">{spanText(seconds)}</span>
    );
  return [
    {
      heading: "Role",
      kind: "name",
      className: "md:min-w-48",
      cell: ({ role }) => (
        <TreeName
          role={roleOf(role)}
          level={depthOf(role) - 1}
          href={clusterPath(cluster, ["roles", role])}
        />
      ),
    },
    ...Object.entries(units).map(([name, unit]) =>
      number(`${resourceLabel(name)} requested, ${unit}`, ({ requested }) =>
        figure(requested[name]),
      ),
    ),
    ...Object.entries(units)
      .filter(([name]) => roles.some(({ idleGuarantee }) => idleGuarantee[name]))
      .map(([name, unit]) =>
        number(`${resourceLabel(name)} guarantee idle, ${unit}`, ({ idleGuarantee }) =>
          figure(idleGuarantee[name]),
        ),
      ),
    number("At its limit, hours", ({ hoursAtLimit }) => figure(hoursAtLimit)),
    number("Tasks started", ({ started }) => figure(started)),
    number("Wait, p50", ({ waitP50 }) => wait(waitP50)),
    number("Wait, p95", ({ waitP95 }) => wait(waitP95)),
  ];
}

export function UsageReport(props: Props): ReactNode {
  const {
    cluster,
    name,
    address,
    view: { roles },
  } = props;
  const depth =
    [Infinity, 3, 2].find(
      (most) => roles.filter(({ role }) => depthOf(role) <= most).length <= MOST_ROWS,
    ) ?? 1;
  const shown = roles.filter(({ role }) => depthOf(role) <= depth).slice(0, MOST_ROWS);
  const { period, from, to } = address.parameters;
  const actions = (
    <div className="flex gap-2 print:hidden">
      <PrintButton />
      <ExportLink cluster={cluster} list="report" parameters={{ period, from, to }} />
    </div>
  );
  return (
    <Page title={`Report for ${name}`} lead={<Lead {...props} />} actions={actions}>
      <Card>
        <div className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3 print:hidden">
          <PeriodChoice
            address={{ ...address, parameters: { period: address.parameters.period } }}
          />
          <form action={address.path} className="flex flex-wrap items-center gap-2">
            {(["from", "to"] as const).map((end) => (
              <label key={end} className="flex items-center gap-2 text-muted">
                {end === "from" ? "Or from" : "until the start of"}
                <input
                  type="date"
                  name={end}
                  defaultValue={address.parameters[end]}
                  className="control text-ink"
                />
              </label>
            ))}
            <Button type="submit">Show</Button>
          </form>
        </div>
        <Table
          label="Report"
          columns={columnsOf(props)}
          items={shown}
          keyOf={({ role }) => role}
          empty={
            <Empty title="No samples in this period">
              A sample is taken each minute while the server runs.
            </Empty>
          }
        />
        <p className="border-t px-4 py-2.5 text-xs text-muted">
          Each row covers the roles below it, and the idle guarantee is its own. Waits are those of
          the tasks that started, to within 5%. Dates are in UTC.
          {shown.length < roles.length &&
            ` These are the upper ${formatNumber(shown.length)} of ${counted(roles.length, "role")}; the CSV has them all.`}
        </p>
      </Card>
    </Page>
  );
}

/** What a draft would do: what is stranded, which guarantees break, what moves, and each role's part. */
import type { ReactNode } from "react";
import type { Effect, Effects } from "@/lib/model/audit";
import { formatNumber, formatPercent } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import type { Impact } from "@/lib/views/api/impact-schema";
import type { RoleRef } from "@/lib/views/pages/palette";
import { Change } from "../preview/change";
import { FindingChanges } from "../preview/findings";
import { amountPair, headroomResources, pairOf, type RoleChange } from "../preview/words";
import { type Column, Table } from "../table/table";
import { Link } from "../ui/link";
import { SeverityIcon } from "../ui/notice";
import { Card } from "../ui/page";
import { RoleName } from "../ui/role";
import { TotalsCard } from "./totals";

const ROWS = 25;
const FINDINGS = 8;

interface Props {
  cluster: string;
  effects: Effects;
  impact: Impact;
  roleOf: (path: string) => RoleRef;
}

function Listing<Item>({
  title,
  items,
  ...table
}: {
  title: string;
  items: readonly Item[];
  columns: Column<Item>[];
  keyOf: (item: Item) => string;
}): ReactNode {
  if (items.length === 0) return null;
  const aside = items.length > ROWS && (
    <span className="text-xs text-muted">
      The first {ROWS} of {formatNumber(items.length)}; the CSV has them all
    </span>
  );
  return (
    <Card title={title} aside={aside}>
      <Table label={title} items={items.slice(0, ROWS)} empty={null} {...table} />
    </Card>
  );
}

function workloadColumns({ cluster, roleOf }: Props): Column<Omit<Effect, "count">>[] {
  return [
    {
      heading: "Workload",
      kind: "name",
      className: "md:min-w-40",
      cell: ({ workload }) => (
        <Link
          href={clusterPath(cluster, ["workloads", workload])}
          className="font-medium wrap-anywhere hover:text-accent"
        >
          {workload}
        </Link>
      ),
    },
    {
      heading: "Role",
      className: "md:min-w-40",
      cell: ({ role }) => <RoleName role={roleOf(role)} />,
    },
  ];
}

function Stranded(props: Props): ReactNode {
  const columns: Column<Impact["stranded"][number]>[] = [
    ...workloadColumns(props),
    {
      heading: "More waiting",
      kind: "number",
      cell: ({ count }) => <span className="font-medium text-warning">{formatNumber(count)}</span>,
    },
    {
      heading: "Why",
      kind: "wide",
      cell: ({ reason }) =>
        reason ?? <span className="text-muted">Worked out only for those above</span>,
    },
  ];
  return (
    <Listing
      title="What is stranded"
      items={props.impact.stranded}
      columns={columns}
      keyOf={({ workload }) => workload}
    />
  );
}

const KINDS = { moved: "Move", started: "Start", stopped: "Stop" } as const;
type Movement = Omit<Effect, "count"> & Record<keyof Effects, number>;

function Movements(props: Props): ReactNode {
  const rows = new Map<string, Movement>();
  const kinds = Object.keys(KINDS) as (keyof Effects)[];
  for (const kind of kinds) {
    for (const { workload, role, count } of props.effects[kind]) {
      rows.set(workload, {
        workload,
        role,
        moved: 0,
        started: 0,
        stopped: 0,
        ...rows.get(workload),
        [kind]: count,
      });
    }
  }
  const total = ({ moved, started, stopped }: Movement): number => moved + started + stopped;
  const columns: Column<Movement>[] = [
    ...workloadColumns(props),
    ...kinds.map((kind): Column<Movement> => ({
      heading: KINDS[kind],
      kind: "number",
      cell: (row) => (
        <span className={row[kind] ? undefined : "text-muted"}>{formatNumber(row[kind])}</span>
      ),
    })),
  ];
  const items = [...rows.values()].sort((one, two) => total(two) - total(one));
  return (
    <Listing
      title="What moves"
      items={items}
      columns={columns}
      keyOf={({ workload }) => workload}
    />
  );
}

function Roles({ impact, roleOf }: Props): ReactNode {
  const count = (heading: string, field: "running" | "pending"): Column<RoleChange> => ({
    heading,
    kind: "number",
    cell: (one) => <Change {...pairOf(one, (standing) => formatNumber(standing?.[field] ?? 0))} />,
  });
  const columns: Column<RoleChange>[] = [
    { heading: "Role", kind: "name", cell: ({ role }) => <RoleName role={roleOf(role)} /> },
    count("Running", "running"),
    count("Waiting", "pending"),
    {
      heading: "Share",
      kind: "number",
      cell: (one) => <Change {...pairOf(one, (standing) => formatPercent(standing?.share ?? 0))} />,
    },
    {
      heading: "Left",
      kind: "number",
      cell: (one) => {
        const limited = headroomResources(one);
        if (limited.length === 0) return <span className="text-muted">no limit</span>;
        return limited.map((name) => (
          <div key={name}>
            <Change
              {...amountPair(name, one.before?.left[name], one.after?.left[name], "no limit")}
            />
          </div>
        ));
      },
    },
    {
      heading: "Due with everyone busy",
      kind: "number",
      cell: ({ before, after }) => (
        <Change {...amountPair("cpu", before?.dueBusy, after?.dueBusy, "none")} />
      ),
    },
  ];
  return (
    <Listing title="Roles" items={impact.roles} columns={columns} keyOf={({ role }) => role} />
  );
}

export function Outcome(props: Props): ReactNode {
  const { impact } = props;
  return (
    <>
      <TotalsCard impact={impact} />
      {impact.brokenGuarantees.length > 0 && (
        <Card title="Guarantees that break">
          <ul className="flex flex-col gap-1.5 px-4 pb-4">
            {impact.brokenGuarantees.slice(0, ROWS).map((sentence) => (
              <li key={sentence} className="flex gap-2.5 wrap-anywhere">
                <SeverityIcon severity="critical" />
                {sentence}
              </li>
            ))}
          </ul>
        </Card>
      )}
      <Stranded {...props} />
      <Movements {...props} />
      <Roles {...props} />
      {impact.appear.count + impact.clear.count > 0 && (
        <Card title="Findings">
          <div className="grid gap-x-10 gap-y-4 px-4 pb-4 wrap-anywhere xl:auto-cols-fr xl:grid-flow-col">
            <FindingChanges impact={impact} most={FINDINGS} />
          </div>
        </Card>
      )}
    </>
  );
}

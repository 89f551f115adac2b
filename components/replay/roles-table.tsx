import type { ReactNode } from "react";
import { formatNumber } from "@/lib/model/format";
import type { ReplayResult, RoleTrialItem } from "@/lib/views/api/replay";
import { type Column, Table } from "../table/table";
import { percentText, rolesOf, spanText } from "./figures";
import { LineMark } from "./time-chart";

interface Item extends RoleTrialItem {
  readonly policy: number;
}

function NeverStarted({ neverStarted, refused }: Item): ReactNode {
  if (neverStarted === 0) return "0";
  return (
    <span className="font-medium text-danger">
      {formatNumber(neverStarted)}
      {refused > 0 && ` (${formatNumber(refused)} refused)`}
    </span>
  );
}

export function RolesTable({ result }: { result: ReplayResult }): ReactNode {
  const number = (heading: string, cell: (item: Item) => ReactNode): Column<Item> => ({
    heading,
    kind: "number",
    cell,
  });
  const columns: Column<Item>[] = [
    {
      heading: "Role",
      kind: "name",
      cell: ({ role }) => <span className="font-medium wrap-anywhere">{role}</span>,
    },
    {
      heading: "Policy",
      kind: "wide",
      cell: ({ policy }) => (
        <span className="flex items-center gap-2 wrap-anywhere">
          <LineMark policy={policy} />
          {result.policies[policy]?.name}
        </span>
      ),
    },
    number("Tasks", ({ tasks }) => formatNumber(tasks)),
    number("Never start", (item) => <NeverStarted {...item} />),
    number("Wait at p50", ({ waitP50 }) => spanText(waitP50)),
    number("Wait at p95", ({ waitP95 }) => spanText(waitP95)),
    number("At its limit", ({ timeAtLimit }) => spanText(timeAtLimit)),
    number("Mean share", ({ meanShare }) => percentText(meanShare)),
    number("Peak share", ({ peakShare }) => percentText(peakShare)),
  ];
  return (
    <Table
      label="Each role under each policy"
      columns={columns}
      items={rolesOf(result).flatMap(({ trials }) =>
        trials.map((one, policy) => ({ ...one, policy })),
      )}
      keyOf={({ role, policy }) => `${policy} ${role}`}
      empty={null}
    />
  );
}

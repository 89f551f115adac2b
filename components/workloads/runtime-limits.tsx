/** What limits become in Docker, a cgroup and a Windows job, with the settings that placement ignores. */
import clsx from "clsx";
import type { ReactNode } from "react";
import type { ContainerLimits, Fields } from "@/lib/engine/runtime-limits";
import { CONTAINER_SETTINGS, settingsInUse } from "@/lib/model/container-settings";
import { formatNumber } from "@/lib/model/format";
import type { Container, OperatingSystem } from "@/lib/model/records";
import type { LimitsView } from "@/lib/views/pages/runtime-limits";
import { type Column, Nothing, Table } from "../table/table";
import { Badge } from "../ui/badge";
import { Card } from "../ui/page";

interface Row extends ContainerLimits {
  readonly workload: string;
  readonly written: Container | undefined;
  /** The cgroup around all of the task's containers. */
  readonly isWhole: boolean;
}

const NO_FIELDS: Fields = {};

function rowsOf({ workload, written, cgroup, containers }: LimitsView): Row[] {
  const rows = containers.map((one, at) => ({
    ...one,
    workload,
    written: written[at],
    isWhole: false,
  }));
  if (written.length === 0) return rows;
  const whole = { name: "", cgroup, docker: NO_FIELDS, windowsJob: NO_FIELDS, ignored: [] };
  return [{ ...whole, workload, written: undefined, isWhole: true }, ...rows];
}

/** As the runtime takes them, so without separators of thousands. */
function FieldList({ fields, applies }: { fields: Fields; applies: boolean }): ReactNode {
  if (Object.keys(fields).length === 0) return <Nothing>none</Nothing>;
  return (
    <dl
      className={clsx(
        "grid w-60 max-w-full grid-cols-[auto_auto] gap-x-4 text-xs leading-5",
        !applies && "text-muted",
      )}
    >
      {Object.entries(fields).map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="text-muted">{name}</dt>
          <dd className="text-right">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Settings({ written, ignored }: Row): ReactNode {
  const inUse = settingsInUse(written?.settings);
  if (inUse.length === 0 && !written?.cpuShares) return null;
  return (
    <ul aria-label="Settings" className="mt-1 text-xs leading-5 text-muted">
      {Boolean(written?.cpuShares) && <li>CPU shares: {formatNumber(written?.cpuShares ?? 0)}</li>}
      {inUse.map(([name, value]) => {
        const { label, unit = "", only } = CONTAINER_SETTINGS[name];
        return (
          <li key={name}>
            {label}:{" "}
            {value < 0 ? "no limit" : `${formatNumber(value)}${unit === "%" ? "" : " "}${unit}`}{" "}
            {ignored.includes(name) && (
              <Badge tone="warning">{only === "linux" ? "Linux" : "Windows"} only</Badge>
            )}
          </li>
        );
      })}
    </ul>
  );
}

function columnsOf(os: OperatingSystem | undefined): Column<Row>[] {
  const mayBeProcess = ({ written }: Row, on: OperatingSystem): boolean =>
    written?.host !== "container" && (os ?? on) === on;
  const columns: Column<Row>[] = [
    {
      heading: "Part",
      kind: "name",
      cell: (row) => (
        <div className={clsx("wrap-anywhere", row.written && "md:pl-3")}>
          <span className={row.written ? undefined : "font-medium"}>
            {row.name || row.workload}
          </span>{" "}
          <span className="text-muted">{row.isWhole ? "as a whole" : row.written?.host}</span>
          <Settings {...row} />
        </div>
      ),
    },
    {
      heading: "In Docker",
      cell: (row) =>
        !row.isWhole && <FieldList fields={row.docker} applies={row.written?.host !== "process"} />,
    },
    {
      heading: "As a Linux process (cgroup v1)",
      cell: (row) => <FieldList fields={row.cgroup} applies={mayBeProcess(row, "linux")} />,
    },
    {
      heading: "As a Windows process (job object)",
      cell: (row) =>
        !row.isWhole && (
          <FieldList fields={row.windowsJob} applies={mayBeProcess(row, "windows")} />
        ),
    },
  ];
  return columns.map((column) => ({ ...column, className: "align-top" }));
}

interface Props {
  limits: readonly LimitsView[];
  os?: OperatingSystem;
  /** Says which node the Windows rate is for, where that is not plain. */
  note?: ReactNode;
  aside?: ReactNode;
}

export function RuntimeLimitsCard({ limits, os, note, aside }: Props): ReactNode {
  return (
    <Card title="What the limits become" aside={aside}>
      <p className="px-4 pb-3 text-muted">
        Apportion computes these limits; the cluster&apos;s runtime imposes them. Grey figures are
        for a host that the part is known not to use. {note}
      </p>
      <Table
        label="What the limits become"
        columns={columnsOf(os)}
        items={limits.flatMap(rowsOf)}
        keyOf={({ workload, name }) => JSON.stringify([workload, name])}
        empty={null}
      />
    </Card>
  );
}

import type { ReactNode } from "react";
import type { Outcomes } from "@/lib/engine/burst";
import { REMEDY_OF } from "@/lib/engine/findings/remedies";
import { counted, formatAmount, formatNumber, listed } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { resourceLabel } from "@/lib/model/resources";
import { OTHERS } from "@/lib/model/sight";
import type { BurstCause, BurstRow, BurstView } from "@/lib/views/pages/burst";
import { type Column, Table } from "../table/table";
import { Link } from "../ui/link";
import { SeverityIcon } from "../ui/notice";
import { Card } from "../ui/page";

type Mode = keyof Outcomes;

const NAMED = 3;

function isHarmless({ squeezed, systemShort }: BurstView): boolean {
  return squeezed.enforced.tasks + squeezed.unenforced.tasks + systemShort.unenforced === 0;
}

function describeOutcome(burst: BurstView, mode: Mode): string {
  const { resource, squeezed, systemShort } = burst;
  const { tasks, amount } = squeezed[mode];
  const parts = [
    tasks > 0 &&
      `${counted(tasks, "task")} ${tasks === 1 ? "is" : "are"} ${formatAmount(resource, amount)} short of ${tasks === 1 ? "its request" : "their requests in all"}`,
    systemShort[mode] > 0 && `the system is ${formatAmount(resource, systemShort[mode])} short`,
  ].filter((part) => part !== false);
  return parts.join(", and ") || "every task gets its request";
}

function Verdict({ burst, mode }: { burst: BurstView; mode: Mode }): ReactNode {
  const { resource, wanted, size, system } = burst;
  const shown = (amount: number): string => formatAmount(resource, amount);
  const demand = `Its tasks can take ${shown(wanted)}${system.needs > 0 ? ` and the system needs ${shown(system.needs)}` : ""}, of ${shown(size)}.`;
  if (isHarmless(burst)) return `${demand} Every task gets its request.`;
  const other = mode === "enforced" ? "unenforced" : "enforced";
  const [now, otherwise] = [describeOutcome(burst, mode), describeOutcome(burst, other)];
  const isHurt = burst.squeezed[mode].tasks + burst.systemShort[mode] > 0;
  const effect =
    resource === "cpu" ? "Short CPU slows work down." : "Short memory makes work fail.";
  return (
    <>
      {demand} Then <b className="font-medium text-ink">{now}</b>. {isHurt && effect} With
      enforcement {other === "enforced" ? "on" : "off"},{" "}
      {now === otherwise ? "nothing changes" : otherwise}.
    </>
  );
}

function Cause({ remedy, children }: { remedy: string; children: ReactNode }): ReactNode {
  return (
    <li className="flex gap-2.5 wrap-anywhere">
      <SeverityIcon severity="warning" />
      <span>
        {children} <span className="text-muted">{remedy}</span>
      </span>
    </li>
  );
}

function Culprits({
  resource,
  cause,
  workloads,
  excess,
}: BurstCause & { resource: string }): ReactNode {
  const others = workloads.length > NAMED ? [counted(workloads.length - NAMED, "other")] : [];
  const names = listed([...workloads.slice(0, NAMED), ...others]);
  return cause === "ungoverned" ? (
    <Cause remedy={REMEDY_OF["uncapped-beside-governed"]}>
      {names} {workloads.length === 1 && names !== OTHERS ? "has" : "have"} no limit, and can take
      the whole machine.
    </Cause>
  ) : (
    <Cause remedy={REMEDY_OF["limits-over-capacity"]}>
      {names} can take {formatAmount(resource, excess)} more than requested.
    </Cause>
  );
}

function columnsOf(cluster: string, resource: string, mode: Mode): Column<BurstRow>[] {
  const shown = (amount: number): string => formatAmount(resource, amount);
  const outcome = (of: Mode): Column<BurstRow> => ({
    heading: `Gets, enforcement ${of === "enforced" ? "on" : "off"}${of === mode ? " (now)" : ""}`,
    kind: "number",
    cell: ({ gets, short }) => (
      <>
        {shown(gets[of])}
        {short[of] > 0 && (
          <span className="block text-xs text-warning">{shown(short[of])} short</span>
        )}
      </>
    ),
  });
  const columns: Column<BurstRow>[] = [
    {
      heading: "Each task of",
      kind: "name",
      cell: ({ workload, count }) =>
        workload === "" ? (
          <span className="text-muted">The system</span>
        ) : (
          <>
            {workload === OTHERS ? (
              <span className="text-muted">{OTHERS}</span>
            ) : (
              <Link
                href={clusterPath(cluster, ["workloads", workload])}
                className="font-medium wrap-anywhere hover:text-accent"
              >
                {workload}
              </Link>
            )}{" "}
            {count > 1 && <span className="text-muted">× {formatNumber(count)}</span>}
          </>
        ),
    },
    { heading: "Requests", kind: "number", cell: ({ request }) => shown(request) },
    {
      heading: "Can take",
      kind: "number",
      cell: ({ wants, cause }) => (cause === "ungoverned" ? `all ${shown(wants)}` : shown(wants)),
    },
    outcome("unenforced"),
    outcome("enforced"),
  ];
  return columns.map((column) => ({ ...column, className: "align-top" }));
}

function ResourceBurst({
  cluster,
  burst,
  mode,
}: {
  cluster: string;
  burst: BurstView;
  mode: Mode;
}): ReactNode {
  const {
    resource,
    rows,
    moreTasks,
    causes,
    system,
    systemShort,
    systemLacks,
    requested,
    capacity,
  } = burst;
  const { needs, gets } = system;
  const systemRow = {
    workload: "",
    count: 1,
    request: needs,
    wants: needs,
    cause: undefined,
    gets,
    short: systemShort,
  };
  return (
    <div role="group" aria-label={`${resourceLabel(resource)} in a burst`} className="border-t">
      <div className="grid gap-x-6 gap-y-1 px-4 py-3 md:grid-cols-[5rem_1fr]">
        <h3 className="font-medium">{resourceLabel(resource)}</h3>
        <div className="flex max-w-5xl min-w-0 flex-col gap-2">
          <p className="text-muted">
            <Verdict burst={burst} mode={mode} />
          </p>
          {!isHarmless(burst) && (
            <ul aria-label="Causes" className="flex flex-col gap-1">
              {causes.map((cause) => (
                <Culprits key={cause.cause} resource={resource} {...cause} />
              ))}
              {requested > capacity && (
                <Cause remedy={REMEDY_OF["requests-over-capacity"]}>
                  Requests alone are {formatAmount(resource, requested - capacity)} over the
                  capacity.
                </Cause>
              )}
              {systemLacks > 0 && (
                <Cause remedy={REMEDY_OF["little-system-room"]}>
                  The capacity leaves the system {formatAmount(resource, systemLacks)} less than it
                  needs.
                </Cause>
              )}
            </ul>
          )}
        </div>
      </div>
      {!isHarmless(burst) && (
        <Table
          label={`${resourceLabel(resource)} in a burst`}
          columns={columnsOf(cluster, resource, mode)}
          items={needs > 0 ? [...rows, systemRow] : rows}
          keyOf={({ workload, request, wants }) => JSON.stringify([workload, request, wants])}
          empty={null}
        />
      )}
      {!isHarmless(burst) && moreTasks > 0 && (
        <p className="border-t px-4 py-2.5 text-muted">
          And {counted(moreTasks, "more task")}, none worse off.
        </p>
      )}
    </div>
  );
}

interface Props {
  cluster: string;
  bursts: readonly BurstView[];
  isEnforced: boolean;
}

export function BurstCard({ cluster, bursts, isEnforced }: Props): ReactNode {
  const aside = (
    <Link href={clusterPath(cluster, ["settings"])} className="link text-muted">
      Enforcement is {isEnforced ? "on" : "off"}
    </Link>
  );
  return (
    <Card title="If everything bursts at once" aside={aside}>
      {bursts.map((burst) => (
        <ResourceBurst
          key={burst.resource}
          cluster={cluster}
          burst={burst}
          mode={isEnforced ? "enforced" : "unenforced"}
        />
      ))}
      <p className="border-t px-4 py-2.5 text-xs text-muted">
        {bursts.length === 0
          ? "This cannot be worked out until the node has a machine size or a capacity."
          : "Every task runs at its limit, and a shortage is shared in proportion. Enforcement holds all tasks together to the node's capacity."}{" "}
        Apportion computes the limits; the cluster&apos;s runtime imposes them.
      </p>
    </Card>
  );
}

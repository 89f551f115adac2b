/** What the table of each list shows. */
import type { z } from "zod";
import { type PublicAmounts, resourcesIn } from "@/lib/model/amounts";
import { formatAmount, formatPart } from "@/lib/model/format";
import { formatPorts } from "@/lib/model/ports";
import { compareResources, isBytes, scaleOf } from "@/lib/model/resources";
import type * as api from "@/lib/views/api/schemas";
import type { Cell, Column } from "./table";

export type AuditItem = z.output<typeof api.auditSchema>;

/** The API speaks in cores and MiB, and the formatters in stored units. */
function stored(resource: string, amount: number): number {
  return Math.round(amount * scaleOf(resource));
}

function amountText(resource: string, amount: number | undefined): string {
  return formatAmount(resource, stored(resource, amount ?? Infinity));
}

/** "4 cores, 0 GiB memory". Zeros are kept, since a limit of none is not no limit. */
function limitsText(amounts: PublicAmounts): string {
  return resourcesIn(amounts)
    .map((name) => amountText(name, amounts[name]) + (isBytes(name) ? ` ${name}` : ""))
    .join(", ");
}

function amountsText(amounts: PublicAmounts): string {
  return limitsText(Object.fromEntries(Object.entries(amounts).filter(([, amount]) => amount > 0)));
}

function column<Item>(header: string, cellOf: (item: Item) => Cell): Column<Item> {
  return { header, cellOf };
}

function figure<Item>(header: string, cellOf: (item: Item) => Cell): Column<Item> {
  return { header, cellOf, isFigure: true };
}

/** "38 of 40 cores": requested, of the capacity, for each resource that any item has or asks for. */
function resourceColumns<Item extends Pick<api.NodeItem, "resources">>(
  items: readonly Item[],
): Column<Item>[] {
  const isPresent = (use?: api.ResourceUse): use is api.ResourceUse =>
    Boolean(use?.capacity || use?.requested);
  const names = items.flatMap(({ resources }) =>
    Object.keys(resources).filter((name) => isPresent(resources[name])),
  );
  return [...new Set(names)]
    .sort(compareResources)
    .map((name) =>
      figure(`${name.toUpperCase()} REQUESTED`, ({ resources: { [name]: use } }) =>
        isPresent(use)
          ? formatPart(name, stored(name, use.requested), stored(name, use.capacity ?? Infinity))
          : null,
      ),
    );
}

export function clusterColumns(items: readonly api.ClusterItem[]): Column<api.ClusterItem>[] {
  return [
    column("ID", ({ id }) => id),
    column("NAME", ({ name }) => name),
    column("REVISION", ({ revision }) => revision),
    column("NODES", ({ counts }) => counts.nodes),
    column("WORKLOADS", ({ counts }) => counts.workloads),
    column("RUNNING", ({ counts }) => counts.running),
    column("PENDING", ({ counts }) => counts.pending),
    ...resourceColumns(items),
  ];
}

export function nodeColumns(items: readonly api.NodeItem[]): Column<api.NodeItem>[] {
  return [
    column("NAME", ({ name }) => name),
    column("STATE", ({ state }) => state),
    column("TASKS", ({ tasks }) => tasks),
    ...resourceColumns(items),
  ];
}

export function roleColumns(): Column<api.RoleItem>[] {
  return [
    column("ROLE", ({ path }) => path),
    column("WEIGHT", ({ weight }) => weight),
    column("RUNNING", ({ running }) => running),
    column("PENDING", ({ pending }) => pending),
    column("CONSUMED", ({ consumed }) => amountsText(consumed)),
    column("GUARANTEE", ({ guarantee }) => amountsText(guarantee)),
    column("LIMIT", ({ limit }) => limitsText(limit)),
  ];
}

export function shareColumns(): Column<api.ShareItem>[] {
  return [
    column("ROLE", ({ role, own }) => (own ? `${role} (own work)` : role)),
    column("WEIGHT", ({ weight }) => weight),
    figure("DUE IF ALL BUSY", ({ resource, dueBusy }) => amountText(resource, dueBusy)),
    figure("DUE TODAY", ({ resource, dueToday }) => amountText(resource, dueToday)),
    figure("HOLDING", ({ resource, holding }) => amountText(resource, holding)),
  ];
}

export function reservationColumns(): Column<api.ReservationItem>[] {
  return [
    column("ID", ({ id }) => id),
    column("NODE", ({ node }) => node),
    column("ROLE", ({ role }) => role),
    column("KIND", ({ kind }) => kind),
    column("RESOURCES", ({ resources }) => amountsText(resources)),
    column("IDLE", ({ idle }) => amountsText(idle)),
    column("PORTS", ({ ports }) => formatPorts(ports)),
    column("EXPIRES", ({ expiresAt }) => expiresAt),
  ];
}

export function workloadColumns(): Column<api.WorkloadItem>[] {
  return [
    column("NAME", ({ name }) => name),
    column("ROLE", ({ role }) => role),
    figure("REPLICAS", ({ replicas }) => replicas),
    column("RUNNING", ({ running }) => running),
    column("PENDING", ({ pending }) => pending),
    column("REQUESTS PER TASK", ({ requests }) => amountsText(requests)),
    column("LIMITS PER TASK", ({ limits }) => limitsText(limits)),
  ];
}

export function taskColumns(): Column<api.TaskItem>[] {
  return [
    column("WORKLOAD", ({ workload }) => workload),
    figure("INDEX", ({ index }) => String(index)),
    column("NODE", ({ node }) => node ?? "(pending)"),
    column("ROLE", ({ role }) => role),
    column("REQUESTS", ({ requests }) => amountsText(requests)),
  ];
}

export function findingColumns(): Column<api.FindingItem>[] {
  return [
    column("SEVERITY", ({ severity }) => severity),
    column("KIND", ({ kind }) => kind),
    column("SUBJECT", ({ subject }) => `${subject.kind} ${subject.name}`),
    column("MESSAGE", ({ message }) => message),
  ];
}

export function auditColumns(): Column<AuditItem>[] {
  return [
    column("REVISION", ({ revision }) => revision),
    column("AT", ({ at }) => at),
    column("ACTOR", ({ actor }) => actor),
    column("SUMMARY", ({ summary }) => summary),
    column("REASON", ({ reason }) => reason),
  ];
}

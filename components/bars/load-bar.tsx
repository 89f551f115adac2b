/** Requests against limits: a stack of who holds what, and beneath it the limits, which may run past capacity. */
import clsx from "clsx";
import type { ReactNode } from "react";
import {
  formatAmount,
  formatExact,
  formatNumber,
  formatPart,
  formatPercent,
  underHeading,
} from "@/lib/model/format";
import { compareText } from "@/lib/model/order";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import type { Load, RolePart } from "@/lib/views/pages/load";
import { roleColour } from "../ui/role";
import { along, type LegendEntry, NEUTRAL, type Paint, type Segment, Stack, Swatch } from "./stack";

export const PAINTS = {
  idleReserved: { fill: "hatched", colour: NEUTRAL },
  held: { fill: "dotted", colour: NEUTRAL },
  free: { fill: "solid", colour: "var(--color-track)" },
  offline: { fill: "crossed", colour: "var(--color-edge)" },
} satisfies Record<string, Paint>;

const OTHERS = "other roles";
const ROLES_IN_LEGEND = 12;

/** How far past capacity a set of bars must reach to show its limits, within reason. */
export function reachOf(loads: readonly Load[]): number {
  const longest = Math.max(
    ...loads.map(({ capacity, limits, requested, idleReserved }) =>
      capacity > 0 ? Math.max(limits, requested + idleReserved) / capacity : 0,
    ),
  );
  return Math.min(2, Math.max(1, longest));
}

function segmentsOf(load: Load): Segment[] {
  const sized = (amount: number): string => formatAmount(load.resource, amount);
  const byRole = (parts: readonly RolePart[], fill: Paint["fill"], what: string): Segment[] =>
    parts.map(({ role, amount }) => ({
      amount,
      fill,
      colour: roleColour(role),
      title: `${role?.path ?? OTHERS}: ${sized(amount)} ${what}`,
    }));
  return [
    ...byRole(load.requestedBy, "solid", "requested"),
    ...byRole(load.idleBy, "hatched", "reserved and idle"),
    { ...PAINTS.held, amount: load.held, title: `${sized(load.held)} held for guarantees` },
    { ...PAINTS.free, amount: load.free, title: `${sized(load.free)} free` },
    { ...PAINTS.offline, amount: load.offline, title: `${sized(load.offline)} out of service` },
  ];
}

interface LoadBarProps {
  load: Load;
  /** The bar's whole width, as a multiple of capacity. Bars that are compared share one. */
  reach: number;
  large?: boolean;
}

export function LoadBar({ load, reach, large }: LoadBarProps): ReactNode {
  const { capacity, requested, limits, idleReserved } = load;
  const scale =
    capacity > 0 && capacity < Infinity
      ? capacity * reach
      : Math.max(limits, requested + idleReserved);
  const edge = along(capacity, scale);
  return (
    <div aria-hidden className="relative">
      <div className={clsx("relative", large ? "h-7" : "h-3.5")}>
        <Stack segments={segmentsOf(load)} scale={scale} />
        {requested + idleReserved > capacity && (
          <span
            className="absolute inset-y-0 rounded-r-xs outline-2 outline-danger"
            style={{
              left: edge,
              width: along(Math.min(scale, requested + idleReserved) - capacity, scale),
            }}
          />
        )}
      </div>
      <div className={clsx("flex", large ? "mt-1 h-1.5" : "mt-0.5 h-1")}>
        <span
          className="rounded-l-xs bg-muted"
          style={{ width: along(Math.min(limits, capacity), scale) }}
        />
        {limits > capacity && (
          <span
            className="rounded-r-xs bg-warning-fill"
            style={{ width: along(Math.min(limits, scale) - capacity, scale) }}
          />
        )}
      </div>
      {capacity < Infinity && (
        <span className="absolute -top-0.5 bottom-0 w-px bg-ink" style={{ left: edge }} />
      )}
    </div>
  );
}

/** "Limits 140% + 3 uncapped". A task is not called uncapped in a GPU that it never asked for. */
export function LimitsText({ load }: { load: Load }): ReactNode {
  const { resource, capacity, limits } = load;
  const uncapped = GOVERNED_RESOURCES.includes(resource) ? load.uncapped : 0;
  const measurable = capacity > 0 && capacity < Infinity;
  return (
    <span className={limits > capacity || uncapped > 0 ? "font-medium text-warning" : "text-muted"}>
      Limits {measurable ? formatPercent(limits / capacity) : formatAmount(resource, limits)}
      {uncapped > 0 && ` + ${formatNumber(uncapped)} uncapped`}
    </span>
  );
}

export function RequestedText({
  load: { resource, requested, capacity },
}: {
  load: Load;
}): ReactNode {
  return (
    <span
      title={`${formatExact(resource, requested)} of ${formatExact(resource, capacity)}`}
      className={requested > capacity ? "font-medium text-danger" : undefined}
    >
      {underHeading(resource, formatPart(resource, requested, capacity))}
    </span>
  );
}

export const LIMIT_MARK = <span className="h-1 w-3 shrink-0 rounded-xs bg-muted" />;

/** The roles that the bars show, the largest if there are many. */
export function roleLegend(loads: readonly Load[]): LegendEntry[] {
  const roles = new Map<string, RolePart>();
  for (const { capacity, requestedBy, idleBy } of loads) {
    for (const { role, amount } of [...requestedBy, ...idleBy]) {
      const label = role?.path ?? OTHERS;
      roles.set(label, {
        role,
        amount: (roles.get(label)?.amount ?? 0) + amount / (capacity || amount),
      });
    }
  }
  return [...roles]
    .sort((one, two) => two[1].amount - one[1].amount)
    .slice(0, ROLES_IN_LEGEND)
    .sort((one, two) => Number(!one[1].role) - Number(!two[1].role) || compareText(one[0], two[0]))
    .map(([label, { role }]) => ({
      label,
      mark: <Swatch fill="solid" colour={roleColour(role)} />,
    }));
}

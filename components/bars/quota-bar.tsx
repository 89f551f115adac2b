/** A role's use of one resource, with a tick at its guarantee and an end at its limit. */
import clsx from "clsx";
import type { ReactNode } from "react";

import { formatAmount, formatPart, underHeading } from "@/lib/model/format";
import type { RoleRef } from "@/lib/views/pages/palette";
import type { QuotaUse } from "@/lib/views/pages/roles";
import { roleColour } from "../ui/role";
import { along, type LegendEntry, NEUTRAL, Stack, Swatch } from "./stack";

/** Every limit stands at this fraction of the width, which leaves room to show what waits beyond it. */
const LIMIT_AT = 0.8;

export const QUOTA_LEGEND: readonly LegendEntry[] = [
  { label: "used", mark: <Swatch fill="solid" colour={NEUTRAL} /> },
  { label: "idle reserved", mark: <Swatch fill="hatched" colour={NEUTRAL} /> },
  { label: "waiting", mark: <Swatch fill="outlined" colour={NEUTRAL} /> },
  {
    label: "guarantee",
    mark: <span className="border-x-4 border-t-6 border-x-transparent border-t-ink" />,
  },
  { label: "limit", mark: <span className="h-3.5 w-0.75 bg-ink" /> },
];

export function QuotaBar({ role, use }: { role: RoleRef; use: QuotaUse }): ReactNode {
  const { resource, requested, idleReserved, waiting, guarantee, limit, ceiling } = use;
  const limited = limit < Infinity;

  const scale =
    (ceiling > 0 && ceiling < Infinity
      ? ceiling
      : Math.max(guarantee, requested + idleReserved + waiting)) / LIMIT_AT;
  const colour = roleColour(role);
  const part = (
    amount: number,
    what: string,
  ): { amount: number; title: string; colour: string } => ({
    amount,
    colour,
    title: `${formatAmount(resource, amount)} ${what}`,
  });
  return (
    <div aria-hidden className="relative mt-1.5 h-3.5">
      <span
        className={clsx(
          "absolute inset-y-0 rounded-xs",
          limited ? "bg-track" : "bg-linear-to-r from-track from-50%",
        )}
        style={{ width: limited ? along(limit, scale) : "100%" }}
      />
      <Stack
        scale={scale}
        segments={[
          { fill: "solid", ...part(requested, "used") },
          { fill: "hatched", ...part(idleReserved, "reserved and idle") },
          { fill: "outlined", ...part(waiting, "waiting") },
        ]}
      />
      {guarantee > 0 && (
        <span
          className="absolute -top-1.5 -ml-1 border-x-4 border-t-6 border-x-transparent border-t-ink after:absolute after:-left-[0.5px] after:h-3.5 after:w-px after:bg-ink after:shadow-[1px_0_var(--color-surface),-1px_0_var(--color-surface)]"
          style={{ left: along(guarantee, scale) }}
        />
      )}
      {limited && (
        <span
          className="absolute -inset-y-0.75 w-0.75 bg-ink"
          style={{ left: along(limit, scale) }}
        />
      )}
    </div>
  );
}

/** "38 of 40 cores", or "24 cores, no limit". */
export function QuotaText({
  use: { resource, counted, limit, nearLimit: near },
}: {
  use: QuotaUse;
}): ReactNode {
  if (limit === Infinity) {
    return (
      <span>
        {underHeading(resource, formatAmount(resource, counted))}
        <span className="text-muted">, no limit</span>
      </span>
    );
  }

  return (
    <span
      className={clsx(
        near && "font-medium",
        counted > limit ? "text-danger" : near && "text-warning",
      )}
    >
      {underHeading(resource, formatPart(resource, counted, limit))}
    </span>
  );
}

/** What the bar shows beyond its headline, in words. */
export function QuotaDetails({
  use: { resource, guarantee, idleReserved, waiting },
}: {
  use: QuotaUse;
}): ReactNode {
  return Object.entries({ guaranteed: guarantee, "idle reserved": idleReserved, waiting }).map(
    ([what, amount]) =>
      amount > 0 && (
        <span key={what} className="whitespace-nowrap text-muted">
          {underHeading(resource, formatAmount(resource, amount))} {what}
        </span>
      ),
  );
}

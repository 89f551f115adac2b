import type { ReactNode } from "react";
import type { Amounts } from "@/lib/model/amounts";
import { formatAmount, formatPercent, underHeading } from "@/lib/model/format";
import { resourceLabel } from "@/lib/model/resources";
import type { Load } from "@/lib/views/pages/load";
import { Link } from "../ui/link";
import { LIMIT_MARK, LimitsText, LoadBar, PAINTS, reachOf, RequestedText } from "./load-bar";
import { Swatch } from "./stack";

const PARTS = [
  ["idleReserved", "idle reserved"],
  ["held", "held for guarantees"],
  ["free", "free"],
  ["offline", "out of service"],
] as const;

export type LoadPart = (typeof PARTS)[number][0] | "requested" | "limits";

interface LoadPanelProps {
  loads: readonly Load[];
  /** Measured, where there is a sample. */
  used?: Amounts;
  /** Where a figure opens into its parts. */
  linkTo?: (part: LoadPart, resource: string) => string;
}

/** One large bar for each resource, with every part of its capacity in figures. */
export function LoadPanel({ loads, used, linkTo }: LoadPanelProps): ReactNode {
  const reach = reachOf(loads);
  return loads.map((load) => {
    const { resource, capacity, requested } = load;
    const opening = (part: LoadPart, text: ReactNode): ReactNode =>
      linkTo ? (
        <Link href={linkTo(part, resource)} className="hover:underline">
          {text}
        </Link>
      ) : (
        text
      );
    return (
      <div
        key={resource}
        role="group"
        aria-label={resourceLabel(resource)}
        className="grid gap-x-6 gap-y-2 border-t px-4 py-3.5 md:grid-cols-[15.5rem_1fr]"
      >
        <div>
          <div className="flex flex-wrap items-baseline gap-x-2">
            <h3 className="text-base font-medium wrap-anywhere">{resourceLabel(resource)}</h3>
            {capacity > 0 && capacity < Infinity && (
              <span className="text-muted">{formatPercent(requested / capacity)} requested</span>
            )}
          </div>
          <p className="text-base">{opening("requested", <RequestedText load={load} />)}</p>
          <p className="mt-0.5 flex items-center gap-1.5">
            {LIMIT_MARK}
            {opening("limits", <LimitsText load={load} />)}
          </p>
          {used?.[resource] !== undefined && (
            <p className="mt-0.5 text-muted">
              {formatAmount(resource, used[resource])} used, as measured
            </p>
          )}
        </div>
        <div className="flex min-w-0 flex-col justify-between gap-2">
          <LoadBar load={load} reach={reach} large />
          <ul className="flex flex-wrap gap-x-5 gap-y-1 *:flex *:items-center *:gap-1.5">
            {PARTS.filter(([part]) => part === "free" || load[part] > 0).map(([part, label]) => (
              <li key={part}>
                <Swatch {...PAINTS[part]} />
                {opening(
                  part,
                  <span>
                    {underHeading(resource, formatAmount(resource, load[part]))}{" "}
                    <span className="text-muted">{label}</span>
                  </span>,
                )}
              </li>
            ))}
          </ul>
        </div>
      </div>
    );
  });
}

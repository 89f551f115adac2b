/** The cluster's load before and after, on one scale. */
import type { ReactNode } from "react";
import { fromPublic } from "@/lib/model/amounts";
import { formatNumber, formatPart } from "@/lib/model/format";
import { resourceLabel } from "@/lib/model/resources";
import type { Impact, Totals } from "@/lib/views/api/impact-schema";
import { along } from "../bars/stack";
import { Change } from "../preview/change";
import { Card } from "../ui/page";

function loadOf({ resources }: Totals, name: string): { requested: number; capacity: number } {
  return {
    requested: fromPublic(name, resources[name]?.requested ?? 0),
    capacity: fromPublic(name, resources[name]?.activeCapacity),
  };
}

function Resource({ name, impact }: { name: string; impact: Impact }): ReactNode {
  const sides = (["before", "after"] as const).map((side) => ({
    side,
    ...loadOf(impact[side], name),
  }));
  const scale = Math.max(
    ...sides.flatMap(({ requested, capacity }) => [requested, capacity < Infinity ? capacity : 0]),
  );
  return (
    <div className="grid grid-cols-[auto_1fr_auto] items-center gap-x-3 gap-y-1.5">
      <h3 className="col-span-full font-medium wrap-anywhere">{resourceLabel(name)}</h3>
      {sides.map(({ side, requested, capacity }) => (
        <div key={side} className="contents">
          <span className="text-xs text-muted first-letter:uppercase">{side}</span>
          <span aria-hidden className="relative h-3.5">
            <span
              className="absolute inset-y-0 rounded-xs bg-track"
              style={{ width: along(Math.min(capacity, scale), scale) }}
            />
            <span
              className={`absolute inset-y-0 rounded-xs ${side === "after" ? "bg-accent" : "bg-edge"}`}
              style={{ width: along(requested, scale) }}
            />
          </span>
          <span className="text-right text-xs">{formatPart(name, requested, capacity)}</span>
        </div>
      ))}
    </div>
  );
}

const COUNTS = [
  ["Active nodes", "activeNodes"],
  ["Tasks running", "running"],
  ["Tasks waiting", "pending"],
] as const;

export function TotalsCard({ impact }: { impact: Impact }): ReactNode {
  return (
    <Card
      title="Before and after"
      aside={
        <span className="text-xs text-muted">Requests, against the capacity of active nodes</span>
      }
    >
      <dl className="flex flex-wrap gap-x-10 gap-y-3 px-4 pb-4">
        {COUNTS.map(([label, field]) => (
          <div key={field}>
            <dt className="text-xs text-muted">{label}</dt>
            <dd className="text-lg">
              <Change
                before={formatNumber(impact.before[field])}
                after={formatNumber(impact.after[field])}
              />
            </dd>
          </div>
        ))}
      </dl>
      <div className="grid gap-x-10 gap-y-4 border-t p-4 md:grid-cols-[repeat(auto-fit,minmax(18rem,1fr))]">
        {Object.keys(impact.after.resources).map((name) => (
          <Resource key={name} name={name} impact={impact} />
        ))}
      </div>
    </Card>
  );
}

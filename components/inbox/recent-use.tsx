import type { ReactNode } from "react";
import { counted, formatNumber, formatPublic } from "@/lib/model/format";
import { resourceLabel } from "@/lib/model/resources";
import type { RequestItem } from "@/lib/views/api/quota-requests";

export function RecentUse({
  use: { hours, hoursAtLimit, pending, resources },
}: Pick<RequestItem, "use">): ReactNode {
  return (
    <div className="rounded-md bg-sunken px-3 py-2 text-xs">
      <p>
        When it was asked, {counted(pending, "task was", "tasks were")} waiting.{" "}
        {hours > 0 &&
          `It had been at its limit for ${formatNumber(hoursAtLimit, 1)} of the ${formatNumber(hours, 1)} hours sampled that week.`}
      </p>
      {Object.entries(resources).map(([name, { now, mean, peak }]) => (
        <p key={name} className="wrap-anywhere text-muted">
          {resourceLabel(name)}: {formatPublic(name, now)} then
          {hours > 0 &&
            `, ${formatPublic(name, mean)} on average, ${formatPublic(name, peak)} at the peak`}
          .
        </p>
      ))}
    </div>
  );
}

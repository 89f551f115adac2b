import type { ReactNode } from "react";
import type { Amounts } from "@/lib/model/amounts";
import { formatAmount, formatPart, listed, underHeading } from "@/lib/model/format";
import { GOVERNED_RESOURCES, resourceLabel } from "@/lib/model/resources";
import type { Replica } from "@/lib/views/api/tasks";
import type { TaskSource } from "@/lib/views/pages/workloads";
import type { Column } from "../table/table";

interface Props {
  resource: string;
  /** `limits` holds only the resources that have a ceiling. */
  of: { readonly requests: Amounts; readonly limits: Amounts };
  /** A container with no amount of its own is still under its task's. */
  container?: boolean;
}

/** "2 / 4 cores", "2 cores / no limit", "uncapped". */
export function RequestAndLimit({ resource, of, container }: Props): ReactNode {
  const [request, limit] = [of.requests[resource], of.limits[resource]];
  const governed = GOVERNED_RESOURCES.includes(resource) && !container;
  if (limit === undefined) {
    if (request === undefined) {
      return governed ? (
        <span className="text-warning">uncapped</span>
      ) : (
        <span className="text-muted">none</span>
      );
    }
    return (
      <>
        {underHeading(resource, formatAmount(resource, request))} /{" "}
        <span className={governed ? "text-warning" : undefined}>no limit</span>
      </>
    );
  }
  if (request === undefined)
    return `limit ${underHeading(resource, formatAmount(resource, limit))}`;
  return (
    <span className={limit === 0 ? "text-muted" : undefined}>
      {underHeading(resource, formatPart(resource, request, limit, "/"))}
    </span>
  );
}

/** All of a column of those but its cells. */
export function requestColumn(resource: string): Omit<Column<never>, "cell"> {
  return { heading: `${resourceLabel(resource)} request / limit`, kind: "number", needs: 8.5 };
}

/** Where a running task's room comes from. */
export function describeSource({ draws, guest, unreserved }: TaskSource): string {
  const sources = [
    ...(guest ? ["a shared process"] : []),
    ...draws.map((draw) => `reservation ${draw.reservation}`),
    ...(unreserved ? ["unreserved room"] : []),
  ];
  return listed(sources) || "requests nothing";
}

/** "primary of partition 2", or "" for a task that is only a replica. */
export function describeReplica({ partition, primary }: Replica): string {
  const parts = [primary && "primary", partition !== undefined && `partition ${partition}`];
  return parts.filter(Boolean).join(" of ");
}

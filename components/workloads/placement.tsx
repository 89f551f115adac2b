import type { ReactNode } from "react";
import { counted, formatNumber, listed } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { formatPorts } from "@/lib/model/ports";
import { EVERY_NODE, type WorkloadRecord } from "@/lib/model/records";
import { describeSpread } from "@/lib/model/spread";
import { formatTaint } from "@/lib/model/taints";
import type { WorkloadView } from "@/lib/views/pages/workloads";
import { Chips } from "../ui/badge";
import { Link } from "../ui/link";
import { Card, Facts } from "../ui/page";
import { RoleName } from "../ui/role";
import { describeMatches, usableNodes } from "./matches";

const APART = { nodes: "on separate nodes", domains: "on separate nodes, and spread over domains" };

function describeReplicas({ replicas, partitions, constraint }: WorkloadRecord): string {
  const each = partitions ? ` of each of ${counted(partitions, "partition")}` : "";
  if (replicas === EVERY_NODE) return `one${each} on every ${constraint ? "matching " : ""}node`;
  return formatNumber(replicas / (partitions ?? 1)) + each;
}

export function PlacementCard({
  cluster,
  view,
}: {
  cluster: string;
  view: WorkloadView;
}): ReactNode {
  const { record, role, matches } = view;
  const { constraint, tolerations, apart, traits } = record;
  const eligible = (constraint !== undefined || matches.tainted > 0) && (
    <Link
      href={clusterPath(cluster, ["nodes"], {
        constraint,
        tolerations: JSON.stringify(tolerations ?? []),
      })}
      className={usableNodes(matches) === 0 ? "link text-warning" : "link"}
    >
      {describeMatches(matches)}
    </Link>
  );
  const roleLink = <RoleName role={role} href={clusterPath(cluster, ["roles", role.path])} />;
  const schedulerLink = (scheduler: string | undefined): ReactNode =>
    scheduler && (
      <Link href={clusterPath(cluster, ["workloads"], { scheduler })} className="link">
        {scheduler}
      </Link>
    );
  return (
    <Card title="Placement">
      <Facts
        facts={[
          ["Role", roleLink],
          ["Scheduler", schedulerLink(record.scheduler)],
          ["Is the scheduler", schedulerLink(record.hostsScheduler)],
          ["Replicas", describeReplicas(record)],
          ["Kept", apart && record.replicas !== EVERY_NODE && APART[apart]],
          ["Spread", record.spread && listed(record.spread.map(describeSpread))],
          ["Constraint", constraint],
          ["Tolerations", tolerations && <Chips texts={tolerations.map(formatTaint)} />],
          ["Nodes", eligible],
          ["Bound", traits?.bound && "Each task belongs to its node, and never moves"],
          ["Not modelled", traits?.unmodelled && listed(traits.unmodelled)],
          ["Ports", formatPorts(record.ports)],
          ["Pools", record.acceptedRoles?.join(", ")],
          ["Shared process", record.process],
        ]}
      />
    </Card>
  );
}

import { ChevronRight, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import type { Caller } from "@/lib/model/grants";
import { clusterPath } from "@/lib/model/paths";
import type { ClusterItem } from "@/lib/views/api/schemas";
import { OpenForm } from "../forms/sheet-context";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Card, Empty, Page } from "../ui/page";
import { ServerFrame } from "./server-frame";

export function ClusterList({
  caller,
  clusters,
}: {
  caller: Caller;
  clusters: readonly ClusterItem[];
}): ReactNode {
  const add = (
    <OpenForm variant="primary" opens={{ form: "newCluster", props: {} }}>
      <Plus /> New cluster
    </OpenForm>
  );
  return (
    <ServerFrame caller={caller}>
      <Page
        title="Clusters"
        lead="See who holds what in each, and where its work runs."
        actions={add}
      >
        <Card>
          <ul className="divide-y">
            {clusters.map(({ id, name, mode, counts }) => (
              <li key={id}>
                <Link
                  href={clusterPath(id)}
                  className="flex flex-wrap items-center gap-x-3 px-4 py-3.5 hover:text-accent"
                >
                  <span className="mr-auto font-medium wrap-anywhere">
                    {name} {mode === "observed" && <Badge tone="accent">Observed</Badge>}
                  </span>
                  <span className="text-muted">
                    {counted(counts.nodes, "node")}, {counted(counts.running, "task")} running,{" "}
                    {formatNumber(counts.pending)} waiting
                  </span>
                  <ChevronRight className="size-4 text-muted" />
                </Link>
              </li>
            ))}
          </ul>
          {clusters.length === 0 && (
            <Empty
              title={caller.admin ? "There are no clusters" : "You have no grant on any cluster"}
            >
              {caller.admin
                ? "Create one, then import its nodes and work."
                : "An administrator can give you one."}
            </Empty>
          )}
        </Card>
      </Page>
    </ServerFrame>
  );
}

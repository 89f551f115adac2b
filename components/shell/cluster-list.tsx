import { ChevronRight, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import type { ClusterItem } from "@/lib/views/api/schemas";
import { OpenForm } from "../forms/sheet-context";
import { SheetHost } from "../forms/sheet-host";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Card, Empty, Page } from "../ui/page";
import { Logo } from "./logo";

export function ClusterList({ clusters }: { clusters: readonly ClusterItem[] }): ReactNode {
  const add = (
    <OpenForm variant="primary" opens={{ form: "newCluster", props: {} }}>
      <Plus /> New cluster
    </OpenForm>
  );
  return (
    <SheetHost>
      <main className="mx-auto max-w-3xl pt-10">
        <div className="px-4 md:px-8">
          <Logo />
        </div>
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
              <Empty title="There are no clusters">
                Create one, then import its nodes and work.
              </Empty>
            )}
          </Card>
        </Page>
      </main>
    </SheetHost>
  );
}

"use client";

import clsx from "clsx";
import {
  Bookmark,
  Boxes,
  ChartPie,
  DraftingCompass,
  Gauge,
  Rewind,
  Scale,
  ScrollText,
  Server,
  Settings,
  Upload,
  Users,
} from "lucide-react";
import { useSelectedLayoutSegment } from "next/navigation";
import type { ReactNode } from "react";
import { formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { Link } from "../ui/link";
import { useCluster } from "./cluster-context";
import { ClusterSwitcher } from "./cluster-switcher";
import { LiveUpdates } from "./live-updates";
import { Logo } from "./logo";
import { ThemeToggle } from "./theme-toggle";

const PAGES = [
  { segment: null, label: "Overview", Icon: Gauge },
  { segment: "nodes", label: "Nodes", Icon: Server },
  { segment: "roles", label: "Roles", Icon: Users },
  { segment: "shares", label: "Shares", Icon: ChartPie },
  { segment: "reservations", label: "Reservations", Icon: Bookmark },
  { segment: "workloads", label: "Workloads", Icon: Boxes },
  { segment: "plan", label: "Plan", Icon: DraftingCompass },
  { segment: "rebalance", label: "Rebalance", Icon: Scale },
  { segment: "replay", label: "Replay", Icon: Rewind },
  { segment: "import", label: "Import", Icon: Upload },
  { segment: "activity", label: "Activity", Icon: ScrollText },
  { segment: "settings", label: "Settings", Icon: Settings },
] as const;

export function SideBar(): ReactNode {
  const { id, counts } = useCluster();
  const current = useSelectedLayoutSegment();
  const countOf = new Map<string | null, number>(Object.entries(counts));
  return (
    <aside className="grid grid-cols-[1fr_auto] gap-3 border-b p-3 lg:sticky lg:top-0 lg:flex lg:h-dvh lg:w-56 lg:shrink-0 lg:flex-col lg:border-r lg:border-b-0">
      <div className="flex h-8 items-center px-1.5 lg:mt-4">
        <Logo />
      </div>
      <div className="flex items-center justify-between gap-3 pl-2.5 lg:order-last lg:mt-auto">
        <LiveUpdates />
        <ThemeToggle />
      </div>
      <div className="col-span-2 min-w-0">
        <ClusterSwitcher />
      </div>
      <nav aria-label="Cluster" className="col-span-2 flex flex-wrap gap-0.5 lg:flex-col">
        {PAGES.map(({ segment, label, Icon }) => {
          const count = countOf.get(segment);
          return (
            <Link
              key={label}
              href={clusterPath(id, segment ? [segment] : [])}
              aria-current={segment === current ? "page" : undefined}
              className={clsx(
                "flex h-8 items-center gap-2.5 rounded-md px-2.5 font-medium",
                segment === current
                  ? "bg-accent-soft text-accent"
                  : "text-muted hover:bg-sunken hover:text-ink",
              )}
            >
              <Icon className="size-4 max-sm:hidden" />
              {label}
              {count !== undefined && (
                <span aria-hidden className="ml-auto text-xs font-normal max-lg:hidden">
                  {formatNumber(count)}
                </span>
              )}
            </Link>
          );
        })}
      </nav>
    </aside>
  );
}

"use client";

import clsx from "clsx";
import {
  Activity,
  Bookmark,
  Boxes,
  ChartPie,
  DraftingCompass,
  FileText,
  Gauge,
  House,
  Inbox,
  type LucideIcon,
  Rewind,
  Scale,
  ScrollText,
  Server,
  Settings,
  Upload,
  Users,
} from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { meets, type Need } from "@/lib/access/access";
import { formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import type { Mirror } from "@/lib/model/records";
import { isWhole } from "@/lib/model/sight";
import { Link } from "../ui/link";
import { AccountMenu } from "./account-menu";
import { useCaller } from "./caller-context";
import { useCluster } from "./cluster-context";
import { ClusterSwitcher } from "./cluster-switcher";
import { LiveUpdates } from "./live-updates";
import { Logo } from "./logo";
import { ThemeToggle } from "./theme-toggle";

interface Entry {
  readonly segments: readonly string[];
  readonly label: string;
  readonly Icon: LucideIcon;
  readonly need?: Need;
  /** Only for the mirror of such a cluster. */
  readonly platform?: Mirror["platform"];
}

const PAGES: readonly Entry[] = [
  { segments: [], label: "Overview", Icon: Gauge },
  { segments: ["inbox"], label: "Inbox", Icon: Inbox },
  { segments: ["nodes"], label: "Nodes", Icon: Server },
  { segments: ["roles"], label: "Roles", Icon: Users },
  { segments: ["shares"], label: "Shares", Icon: ChartPie },
  { segments: ["reservations"], label: "Reservations", Icon: Bookmark },
  { segments: ["workloads"], label: "Workloads", Icon: Boxes },
  { segments: ["use"], label: "Use", Icon: Activity, platform: "kubernetes" },
  { segments: ["plan"], label: "Plan", Icon: DraftingCompass, need: "whole" },
  { segments: ["rebalance"], label: "Rebalance", Icon: Scale, need: "operator" },
  { segments: ["replay"], label: "Replay", Icon: Rewind, need: "whole" },
  { segments: ["import"], label: "Import", Icon: Upload, need: "operator" },
  { segments: ["report"], label: "Report", Icon: FileText },
  { segments: ["activity"], label: "Activity", Icon: ScrollText },
  { segments: ["settings"], label: "Settings", Icon: Settings },
];

const HOMES_LISTED = 5;

function Count({ of: [page] }: { of: Entry["segments"] }): ReactNode {
  const count = new Map(Object.entries(useCluster().counts)).get(page ?? "");
  if (page === "inbox") {
    return count ? (
      <span className="ml-auto rounded-full bg-accent px-1.5 text-xs leading-4.5 text-on-accent">
        {formatNumber(count)}
      </span>
    ) : null;
  }
  return (
    count !== undefined && (
      <span aria-hidden className="ml-auto text-xs font-normal max-lg:hidden">
        {formatNumber(count)}
      </span>
    )
  );
}

export function SideBar(): ReactNode {
  const [{ id, mirror }, { access }, path] = [useCluster(), useCaller(), usePathname()];
  const homes = isWhole(access.sight) ? [] : access.sight.slice(0, HOMES_LISTED);
  const entries: Entry[] = [
    ...homes.map((role) => ({ segments: ["roles", role], label: role, Icon: House })),
    ...PAGES.filter(
      ({ need = "read", platform }) =>
        meets(access, need) && (!platform || platform === mirror?.platform),
    ),
  ];
  const current = entries.find(({ segments }) => {
    const own = clusterPath(id, segments);
    return path === own || (segments.length === 1 && path.startsWith(`${own}/`));
  });
  return (
    <aside className="grid grid-cols-[1fr_auto] gap-3 border-b p-3 lg:sticky lg:top-0 lg:flex lg:h-dvh lg:w-56 lg:shrink-0 lg:flex-col lg:overflow-y-auto lg:border-r lg:border-b-0 print:hidden!">
      <div className="flex h-8 shrink-0 items-center px-1.5 lg:mt-4">
        <Logo />
      </div>
      <div className="flex items-center justify-between gap-3 pl-2.5 lg:order-last">
        <LiveUpdates />
        <ThemeToggle />
      </div>
      <div className="col-span-2 min-w-0">
        <ClusterSwitcher />
      </div>
      <nav
        aria-label="Cluster"
        className="col-span-2 flex min-w-0 flex-wrap gap-0.5 lg:mb-auto lg:flex-col lg:flex-nowrap"
      >
        {entries.map((entry) => (
          <Link
            key={entry.segments.join(" ")}
            href={clusterPath(id, entry.segments)}
            aria-current={entry === current ? "page" : undefined}
            className={clsx(
              "flex h-8 max-w-full shrink-0 items-center gap-2.5 rounded-md px-2.5 font-medium",
              entry === current
                ? "bg-accent-soft text-accent"
                : "text-muted hover:bg-sunken hover:text-ink",
            )}
          >
            <entry.Icon className="size-4 shrink-0 max-sm:hidden" />
            <span className="truncate">{entry.label}</span>
            {entry.segments.length === 1 && <Count of={entry.segments} />}
          </Link>
        ))}
      </nav>
      <div className="col-span-2 min-w-0 empty:hidden">
        <AccountMenu />
      </div>
    </aside>
  );
}

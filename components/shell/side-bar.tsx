"use client";

import clsx from "clsx";
import { House } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { isWhole } from "@/lib/model/sight";
import { Search } from "../search/search";
import { Link } from "../ui/link";
import { AccountMenu } from "./account-menu";
import { useCaller } from "./caller-context";
import { useCluster } from "./cluster-context";
import { ClusterSwitcher } from "./cluster-switcher";
import { LiveUpdates } from "./live-updates";
import { Logo } from "./logo";
import { type PageEntry, pagesFor } from "./pages";
import { ThemeToggle } from "./theme-toggle";

const HOMES_LISTED = 5;

function Count({ of: [page] }: { of: PageEntry["segments"] }): ReactNode {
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
  const entries: PageEntry[] = [
    ...homes.map((role) => ({ segments: ["roles", role], label: role, Icon: House })),
    ...pagesFor(access, mirror),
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
      <div className="col-span-2 grid grid-cols-[minmax(0,1fr)_auto] gap-2 lg:-mb-2.5 lg:grid-cols-1 lg:gap-3">
        <ClusterSwitcher />
        <Search />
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
      <div className="col-span-2 min-w-0 max-lg:-mt-2.5">
        <AccountMenu inCluster />
      </div>
    </aside>
  );
}

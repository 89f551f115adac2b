/** A cluster's pages, for the side bar and the search. */
import {
  Activity,
  Bookmark,
  Boxes,
  ChartPie,
  DraftingCompass,
  FileText,
  Gauge,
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
import { type Access, meets, type Need } from "@/lib/access/access";
import type { Mirror } from "@/lib/model/records";

export interface PageEntry {
  readonly segments: readonly string[];
  readonly label: string;
  readonly Icon: LucideIcon;
  /** Other words that the search finds it by. */
  readonly keywords?: string;
  readonly need?: Need;
  /** Only for the mirror of such a cluster. */
  readonly platform?: Mirror["platform"];
}

const PAGES: readonly PageEntry[] = [
  { segments: [], label: "Overview", Icon: Gauge, keywords: "home dashboard" },
  { segments: ["inbox"], label: "Inbox", Icon: Inbox, keywords: "requests approve" },
  { segments: ["nodes"], label: "Nodes", Icon: Server, keywords: "agents machines" },
  { segments: ["roles"], label: "Roles", Icon: Users, keywords: "quotas teams namespaces" },
  { segments: ["shares"], label: "Shares", Icon: ChartPie, keywords: "weights" },
  { segments: ["reservations"], label: "Reservations", Icon: Bookmark, keywords: "release" },
  { segments: ["workloads"], label: "Workloads", Icon: Boxes, keywords: "tasks services pods" },
  { segments: ["use"], label: "Use", Icon: Activity, platform: "kubernetes" },
  { segments: ["plan"], label: "Plan", Icon: DraftingCompass, keywords: "drafts", need: "whole" },
  {
    segments: ["rebalance"],
    label: "Rebalance",
    Icon: Scale,
    keywords: "defragment",
    need: "operator",
  },
  { segments: ["replay"], label: "Replay", Icon: Rewind, keywords: "simulate", need: "whole" },
  { segments: ["import"], label: "Import", Icon: Upload, keywords: "upload csv", need: "operator" },
  { segments: ["report"], label: "Report", Icon: FileText },
  { segments: ["activity"], label: "Activity", Icon: ScrollText, keywords: "audit undo" },
  { segments: ["settings"], label: "Settings", Icon: Settings, keywords: "strategy capacity" },
];

export function pagesFor(access: Access, mirror: Mirror | undefined): PageEntry[] {
  return PAGES.filter(
    ({ need = "read", platform }) =>
      meets(access, need) && (!platform || platform === mirror?.platform),
  );
}

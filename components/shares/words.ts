import { formatAmount } from "@/lib/model/format";
import { parentOf } from "@/lib/model/role-path";
import { covers, type Sight } from "@/lib/model/sight";
import type { Share } from "./allot";

/** What decides the role's part at today's demand. */
export function boundBy(resource: string, { row, today, contested }: Share, sight: Sight): string {
  const { demand, limit, guarantee, claims } = row;
  if (demand === 0) return "asks for none";
  if (today >= demand) return "due all it asks";
  const asked = `asks ${formatAmount(resource, demand)}`;
  if (today >= claims.today.ceiling)
    return `${asked}; held to ${today >= limit ? "its limit" : "limits below it"}`;
  if (!covers(sight, parentOf(row.role.path)) && !row.own) return asked;
  if (today === claims.today.floor && today > 0)
    return `${asked}; due its ${today <= guarantee ? "guarantee" : "assured room"}`;
  return `${asked}; ${contested ? "weights decide" : "due all that it can reach"}`;
}

/** What a weight that has been typed would do to its role, or why it would do nothing. */
export function describeTrial(resource: string, tried: Share, saved: Share, sight: Sight): string {
  const change = (measure: "today" | "busy"): string =>
    `${formatAmount(resource, tried[measure])}, not ${formatAmount(resource, saved[measure])}`;
  if (tried.today !== saved.today) {
    return `${tried.label} would be due ${change("today")}. Nothing is evicted: holdings follow as tasks end.`;
  }
  const busy =
    tried.busy === saved.busy ? "" : ` With everyone busy it would be due ${change("busy")}.`;
  return `At today's demand this changes nothing for ${tried.label} (${boundBy(resource, tried, sight)}).${busy}`;
}

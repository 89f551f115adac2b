/** Runs the engine's division in the browser, so that a weight redraws the page as it is typed. */
import { divide } from "@/lib/engine/shares-division";
import { numberFrom } from "../forms/values";
import type { ShareRow, SharesView } from "@/lib/views/pages/shares";

/** Weights as typed, by role. */
export type Drafts = ReadonlyMap<string, string>;

export interface Share {
  readonly row: ShareRow;
  readonly label: string;
  readonly weight: number;
  readonly busy: number;
  readonly today: number;
  readonly holding: number;
  /** At today's demand, another weight on its path would give it another amount. */
  readonly contested: boolean;
  readonly children: readonly Share[];
}

/** Undefined for text that is no weight. Empty is the default, 1. */
export function readWeight(text: string): number | undefined {
  if (text.trim() === "") return 1;
  const weight = numberFrom(text.trim()) ?? 0;
  return weight > 0 ? weight : undefined;
}

export function allot(
  rows: readonly ShareRow[],
  pool: SharesView["pool"],
  drafts: Drafts,
  parentContested: boolean = false,
): Share[] {
  const weightOf = ({ role, own, claims }: ShareRow): number => {
    const draft = own ? undefined : drafts.get(role.path);
    return (draft === undefined ? undefined : readWeight(draft)) ?? claims.busy.weight;
  };
  const [busy, today] = (["busy", "today"] as const).map((scenario) =>
    divide(
      pool[scenario],
      rows.map((row) => ({ ...row.claims[scenario], weight: weightOf(row) })),
    ),
  );
  const asking = rows.filter(({ claims }) => claims.today.ceiling > 0).length;
  return rows.map((row, at) => {
    const due = { busy: busy?.[at] ?? 0, today: today?.[at] ?? 0 };
    const contested =
      Math.round(due.today) < row.claims.today.ceiling && (asking > 1 || parentContested);
    const label = row.own ? `${row.role.path} (own work)` : row.role.path;
    return {
      row,
      label,
      weight: weightOf(row),
      busy: Math.round(due.busy),
      today: Math.round(due.today),
      holding: row.holding,
      contested,
      children: allot(row.children, due, drafts, contested),
    };
  });
}

export const MEASURES = [
  { key: "busy", label: "Due with everyone busy" },
  { key: "today", label: "Due at today's demand" },
  { key: "holding", label: "Holding now" },
] as const;

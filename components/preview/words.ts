/** A preview's figures, as text. */
import { fromPublic } from "@/lib/model/amounts";
import { counted, displayUnit, formatFigure, formatNumber, listed } from "@/lib/model/format";
import { compareResources } from "@/lib/model/resources";
import { tasksIn } from "@/lib/model/audit";
import type { Impact, Preview, Standing } from "@/lib/views/api/impact-schema";

export type RoleChange = Impact["roles"][number];

/** "3 tasks start, 12 move and 4 are left waiting." */
export function headlineOf({ effects, impact }: Preview): string {
  const counts = [
    [tasksIn(effects.started), "starts", "start"],
    [tasksIn(effects.moved), "moves", "move"],
    [tasksIn(effects.stopped), "stops", "stop"],
  ] as const;
  const parts = counts
    .filter(([count]) => count > 0)
    .map(
      ([count, one, many], at) =>
        `${at === 0 ? counted(count, "task") : formatNumber(count)} ${count === 1 ? one : many}`,
    );
  const stranded = tasksIn(impact?.stranded ?? []);
  const waits =
    stranded > 0 ? ` ${counted(stranded, "more task")} ${stranded === 1 ? "waits" : "wait"}.` : "";
  return `${listed(parts) || "No task starts, stops or moves"}.${waits}`;
}

/** Both in one unit, which only the second carries. `none` stands for an amount that is unset. */
export function amountPair(
  resource: string,
  before: number | undefined,
  after: number | undefined,
  none: string,
): { before: string; after: string } {
  const stored = [before, after].map((amount) =>
    amount === undefined ? undefined : fromPublic(resource, amount),
  );
  const unit = displayUnit(resource, Math.max(...stored.map((amount) => Math.abs(amount ?? 0))));
  const [old = none, current = none] = stored.map((amount) =>
    amount === undefined ? undefined : formatFigure(resource, amount),
  );
  const withUnit = (figure: string): string => (figure === none ? none : `${figure} ${unit.name}`);
  return {
    before: old === current || current === none ? withUnit(old) : old,
    after: withUnit(current),
  };
}

/** The resources in which its headroom or limit changes, or else the first in which it has a limit. */
export function headroomResources({ before, after }: RoleChange): string[] {
  const limited = Object.keys({ ...before?.left, ...after?.left }).sort(compareResources);
  const changed = limited.filter(
    (name) =>
      before?.left[name] !== after?.left[name] || before?.limit[name] !== after?.limit[name],
  );
  return changed.length > 0 ? changed : limited.slice(0, 1);
}

export function pairOf(
  { before, after }: RoleChange,
  text: (standing: Standing | null) => string,
): { before: string; after: string } {
  return { before: text(before), after: text(after) };
}

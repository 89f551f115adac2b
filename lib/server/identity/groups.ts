/** The groups that the provider gave at a person's last sign-in through it. */
import { nameField } from "@/lib/model/fields";
import { DAY } from "@/lib/model/spans";

export const SESSION_MS = 7 * DAY;

/** Below what a statement may name. Providers give up to a few hundred. */
const MOST_GROUPS = 900;

export function storedGroups(claim: unknown, now: number): string {
  const names = [claim].flat().flatMap((name) => nameField.safeParse(name).data ?? []);
  return JSON.stringify({ at: now, names: names.slice(0, MOST_GROUPS) });
}

/** They last one session, so that signing in by password cannot keep a group that has been left. */
export function groupsIn(stored: unknown, now: number): string[] {
  if (typeof stored !== "string" || stored === "") return [];
  const { at, names } = JSON.parse(stored) as { at: number; names: string[] };
  return now < at + SESSION_MS ? names : [];
}

/** Lengths of time, as people write and read them. They are held in whole milliseconds. */
import { formatNumber } from "./format";
import { LIMITS } from "./limits";
import type { Parsed } from "./refusal";

export const SECOND = 1_000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|msecs?|millis|milliseconds?)$/i, 1],
  [/^(s|secs?|seconds?)$/i, SECOND],
  [/^(m|mins?|minutes?)$/i, MINUTE],
  [/^(h|hrs?|hours?)$/i, HOUR],
  [/^(d|days?)$/i, DAY],
];

/** The milliseconds in a unit such as "min". */
export function spanUnit(word: string): number | undefined {
  return UNITS.find(([pattern]) => pattern.test(word))?.[1];
}

const LONGEST_TEXT = 64;
const CLOCK = /^(?:(\d+)-)?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$/;
const PART = /(\d+(?:\.\d+)?) ?([a-z]+) ?/giy;

function lengthOf(text: string): number {
  if (text.length > LONGEST_TEXT) return NaN;
  if (/^\d+(\.\d+)?(e[+-]?\d+)?$/.test(text)) return Number(text) * SECOND;
  const [clock, days = 0, hours, minutes, seconds] = CLOCK.exec(text) ?? [];
  if (clock) {
    const whole = Number(days) * DAY + Number(hours) * HOUR + Number(minutes) * MINUTE;
    return whole + Number(seconds) * SECOND;
  }
  const parts = [...text.matchAll(PART)];
  if (text === "" || parts.map(([part]) => part).join("") !== text) return NaN;
  return parts.reduce(
    (sum, [, count, unit = ""]) => sum + Number(count) * (spanUnit(unit) ?? NaN),
    0,
  );
}

/** A bare number is seconds. Also reads "1h 30m", "1:30:00" and, with days, "2-01:30:00". */
export function parseSpan(text: string): Parsed<number> {
  const length = lengthOf(text.trim());
  if (Number.isNaN(length)) {
    return { ok: false, problem: "A length of time is written as 90s, 10m, 1h 30m or 1:30:00" };
  }
  if (length <= LIMITS.replayDays * DAY) return { ok: true, value: Math.round(length) };
  return {
    ok: false,
    problem: `This is past the limit of ${formatNumber(LIMITS.replayDays)} days`,
  };
}

const STEPS = [
  [DAY, "d", HOUR, "h"],
  [HOUR, "h", MINUTE, "min"],
  [MINUTE, "min", SECOND, "s"],
] as const;

/** In its two largest units: "1 h 5 min", "40 s". Never "0 s" for something that is not. */
export function formatSpan(milliseconds: number): string {
  for (const [large, largeName, small, smallName] of STEPS) {
    if (milliseconds < large - SECOND / 2) continue;
    const rounded = Math.round(milliseconds / small) * small;
    const rest = (rounded % large) / small;
    const first = `${formatNumber(Math.floor(rounded / large))} ${largeName}`;
    return rest === 0 ? first : `${first} ${rest} ${smallName}`;
  }
  return `${formatNumber(milliseconds / SECOND, milliseconds < SECOND ? 3 : 0)} s`;
}

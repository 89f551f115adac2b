/** Dates and times as people and spreadsheets write them. */
import type { Parsed } from "@/lib/model/refusal";
import { quoted } from "../report";
import type { DateOrder } from "./types";

const LONGEST_DATE = 80;
const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );

const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const CLOCK =
  /(?:t|,? (?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt)? ?(?:([+-])(\d\d?)(?::?([0-5]\d))?)?$/;
const YEAR_FIRST = /^(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))$/;
// With dashes a short year could as well come first, so there it must be written in full.
const YEAR_LAST = /^(\d\d?)(?:[/.] ?(\d\d?)[/.] ?(\d{4}|\d\d)|-(\d\d?)-(\d{4}))$/;
const DAY_THEN_NAME =
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ /-]?(?<name>[a-z]{3,9})\.?,?[ /-]?(?<year>\d{4}|\d\d)$/;
const NAME_THEN_DAY =
  /^(?<name>[a-z]{3,9})\.?[ /-](?<day>\d\d?)(?:st|nd|rd|th)?,?[ /-](?<year>\d{4}|\d\d)$/;

export interface WrittenTime {
  readonly time: number;
  readonly hasZone: boolean;
}

function midnight(year: string, month: number, day: number): number | undefined {
  const date = new Date(Date.UTC(Number(year.padStart(4, "20")), month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : undefined;
}

/** The day's start under each order that can read it. */
function readDay(text: string): Partial<Record<DateOrder, number>> {
  const both = (time: number | undefined): Partial<Record<DateOrder, number>> => ({
    dmy: time,
    mdy: time,
  });
  const numbers = (pattern: RegExp): string[] => pattern.exec(text)?.slice(1).filter(Boolean) ?? [];

  const [isoYear, isoMonth, isoDay] = numbers(YEAR_FIRST);
  if (isoYear) return both(midnight(isoYear, Number(isoMonth), Number(isoDay)));
  const [first, second, lastYear] = numbers(YEAR_LAST);
  if (lastYear) {
    return {
      dmy: midnight(lastYear, Number(second), Number(first)),
      mdy: midnight(lastYear, Number(first), Number(second)),
    };
  }
  const { day, name, year } = (DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text))?.groups ?? {};
  if (!name || !year) return {};
  return both(midnight(year, MONTHS.findIndex((month) => month.startsWith(name)) + 1, Number(day)));
}

/** Milliseconds from the day's start in UTC. */
function readClock(match: RegExpExecArray): WrittenTime | undefined {
  const [
    ,
    hours,
    minutes,
    seconds = 0,
    fraction = "",
    half,
    zone,
    sign,
    zoneHours = 0,
    zoneMinutes = 0,
  ] = match;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) {
    return undefined;
  }
  if (Number(zoneHours) > 14) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const offset = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const wholeSeconds = (hour * 60 + Number(minutes) - offset) * 60 + Number(seconds);
  const time = wholeSeconds * 1_000 + Number(fraction.slice(0, 3).padEnd(3, "0"));
  return { time, hasZone: Boolean(zone ?? sign) };
}

function splitDate(text: string): { day: string; clock: WrittenTime | undefined } {
  const tidy = text.slice(0, LONGEST_DATE).toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "");
  const match = CLOCK.exec(tidy);
  return match
    ? { day: tidy.slice(0, match.index), clock: readClock(match) }
    : { day: tidy, clock: { time: 0, hasZone: false } };
}

/** The order that the text proves, as 30/05/2031 proves that the day comes first. */
export function orderShownBy(text: string): DateOrder | undefined {
  const { dmy, mdy } = readDay(splitDate(text).day);
  if (dmy === undefined) return mdy === undefined ? undefined : "mdy";
  return mdy === undefined ? "dmy" : undefined;
}

/** With no `order`, a date is read only if that makes no difference. No zone means UTC. */
export function parseDate(text: string, order: DateOrder | undefined): Parsed<WrittenTime> {
  const refuse = (cause: string): Parsed<WrittenTime> => ({
    ok: false,
    problem: `${quoted(text)} ${cause}`,
  });
  const { day, clock } = splitDate(text);
  const { dmy, mdy } = readDay(day);
  if (!clock || (dmy ?? mdy) === undefined) {
    return refuse("is not a date. Write it as 2031-05-30, or 2031-05-30 17:00 +02:00");
  }
  if (!order && dmy !== undefined && mdy !== undefined && dmy !== mdy) {
    const [one, other] = [dmy, mdy].map((time) => new Date(time).toISOString().slice(0, 10));
    return refuse(
      `is ambiguous. Write ${one} or ${other}, or set the option dateOrder to dmy or mdy`,
    );
  }
  const start = order ? { dmy, mdy }[order] : (dmy ?? mdy);
  if (start === undefined) return refuse(`is not a date in the order ${order}`);
  return { ok: true, value: { time: start + clock.time, hasZone: clock.hasZone } };
}

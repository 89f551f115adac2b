import { expect, test } from "vitest";
import { formatSpan, parseSpan } from "./spans";

test.each([
  ["90", 90_000],
  ["250ms", 250],
  ["1h30m", 5_400_000],
  ["1 hour 5 min", 3_900_000],
  ["2-01:00:00.5", 176_400_500],
])("%s is %i ms", (text, value) => {
  expect(parseSpan(text)).toEqual({ ok: true, value });
});

test.each(["", "-1", "1:30", "1h30", "3 weeks", "4000d", "1e99"])("%j is refused", (text) => {
  expect(parseSpan(text).ok).toBe(false);
});

test.each([
  [0, "0 s"],
  [40, "0.04 s"],
  [59_700, "1 min"],
  [3_599_700, "1 h"],
  [3_930_000, "1 h 6 min"],
  [86_390_000, "24 h"],
  [180_000_000, "2 d 2 h"],
])("%i ms reads %s", (milliseconds, text) => {
  expect(formatSpan(milliseconds)).toBe(text);
});

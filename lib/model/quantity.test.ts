import fc from "fast-check";
import { expect, test } from "vitest";
import { editableAmount } from "./format";
import { LIMITS } from "./limits";
import { parseQuantity } from "./quantity";

test.each([
  ["cpu", 0.5, 500_000],
  ["cpu", "500m", 500_000],
  ["cpu", " 2 vCPUs ", 2_000_000],
  ["cpu", ".1", 100_000],
  ["cpu", 1e-6, 1],
  ["cpu", 0.1 + 0.2, 300_000],
  ["cpu", "-0", 0],
  ["cpu", "1e9", 1e15],
  ["memory", "4GiB", 4_096_000],
  ["memory", "4 gb", 4_096_000],
  ["memory", "512Ki", 500],
  ["disk", "1.5Ti", 1_572_864_000],
  ["disk", "1048576 bytes", 1_000],
  ["gpu", "2.0 GPUs", 2_000],
  ["licences", 1.5011, 1_501],
  ["licences", 1.5015, 1_502],
])("%s %j is stored as %d", (resource, input, value) => {
  expect(parseQuantity(resource, input)).toEqual({ ok: true, value });
});

test.each([
  ["cpu", "", '"" is not an amount'],
  ["cpu", "1,5", '"1,5" is not an amount'],
  ["cpu", NaN, '"NaN" is not an amount'],
  ["cpu", Infinity, '"Infinity" is not an amount'],
  ["cpu", "1".repeat(65), '"11111111111111111111…" is not an amount'],
  ["cpu", -1, "-1 is negative"],
  ["cpu", "500M", '"M" is not a unit of CPU; use cores or m, as in 2 or 500m'],
  ["cpu", 1e-7, "1e-7 is too small to count, yet not zero"],
  ["cpu", "1e999", "1e999 is past the limit of 1,000,000,000 for one amount"],
  ["memory", "4G", '"4G" is ambiguous, as tools count "G" in 1000s or in 1024s; write GiB'],
  ["memory", "4 cores", '"cores" is not a unit of memory; use MiB, GiB or TiB'],
  ["gpu", 0.5, "0.5 is not a whole number of GPUs"],
  ["licences", "2k", '"k" is not a unit of licences; give a plain number'],
])("%s %j is refused", (resource, input, problem) => {
  expect(parseQuantity(resource, input)).toEqual({ ok: false, problem });
});

test("what a form shows for an amount reads back as exactly that amount", () => {
  const amounts = fc.oneof(
    fc.integer({ min: 0, max: LIMITS.amount }),
    fc.nat(1e6).map((n) => n * 256_000),
  );
  fc.assert(
    fc.property(fc.constantFrom("cpu", "memory", "licences"), amounts, (resource, value) => {
      expect(parseQuantity(resource, editableAmount(resource, value))).toEqual({ ok: true, value });
    }),
    { seed: 1, numRuns: 1_000 },
  );
});

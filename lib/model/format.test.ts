import { expect, test } from "vitest";
import {
  contrast,
  counted,
  describeAmounts,
  editableAmount,
  formatAmount,
  formatDuration,
  formatPart,
  formatPercent,
  listed,
} from "./format";
import { compareText, naturalKey } from "./order";

const CORE = 1e6;
const MIB = 1e3;
const GIB = 1024 * MIB;

test.each([
  ["cpu", CORE, "1 core"],
  ["cpu", 0.125 * CORE, "0.125 cores"],
  ["cpu", 1, "0.000001 cores"],
  ["cpu", 125_514.26 * CORE, "125,514.3 cores"],
  ["cpu", Infinity, "unlimited"],
  ["memory", 512 * MIB, "0.5 GiB"],
  ["memory", 100 * MIB, "0.098 GiB"],
  ["memory", 1.5 * GIB, "1.5 GiB"],
  ["disk", 20_480 * GIB, "20,480 GiB"],
  ["gpu", 2_000, "2 GPUs"],
  ["licences", 1_500, "1.5 licences"],
])("%s %d reads %s", (resource, amount, text) => {
  expect(formatAmount(resource, amount)).toBe(text);
});

test.each([
  ["cpu", 38 * CORE, 40 * CORE, "38 of 40 cores"],
  ["memory", 512 * MIB, 4 * GIB, "0.5 of 4 GiB"],
  ["cpu", 40 * CORE + 1, 40 * CORE, "40.000001 of 40 cores"],
  ["cpu", CORE, Infinity, "1 core of unlimited"],
])("%s %d of %d reads %s", (resource, part, whole, text) => {
  expect(formatPart(resource, part, whole)).toBe(text);
});

test.each([
  ["memory", GIB, GIB + MIB, "1 GiB", "1.001 GiB"],
  ["memory", 512 * GIB, 512 * GIB + 1, "512 GiB", "512.000001 GiB"],
  ["cpu", CORE, CORE + 1_000, "1 core", "1.001 cores"],
  ["cpu", 2 * CORE, 2 * CORE, "2 cores", "2 cores"],
  ["cpu", 2 * CORE, Infinity, "2 cores", "unlimited"],
])("two amounts of %s that are compared read apart: %d, %d", (resource, one, other, ...texts) => {
  expect(contrast(resource, one, other)).toEqual(texts);
});

test("a percentage reads 0 or 100 only when it is exactly so", () => {
  const texts = [0, 0.001, 0.5, 0.999, 1, 1.001, 15].map(formatPercent);
  expect(texts).toEqual(["0%", "<1%", "50%", ">99%", "100%", ">100%", "1,500%"]);
});

test("amounts read as a sentence, without their zeros", () => {
  expect(describeAmounts({ gpu: 0, memory: 8 * GIB, cpu: 4 * CORE })).toBe(
    "4 cores and 8 GiB of memory",
  );
  expect(describeAmounts({ cpu: 0 })).toBe("nothing");
});

test("a form shows memory in the unit that is exact", () => {
  const texts = [0, 1000 * MIB, 1.25 * GIB, 1025 * MIB].map((amount) =>
    editableAmount("memory", amount),
  );
  expect(texts).toEqual(["0", "1000MiB", "1.25GiB", "1025MiB"]);
});

test("counts, lists and durations", () => {
  expect([counted(1, "task"), counted(1_200, "task")]).toEqual(["1 task", "1,200 tasks"]);
  expect([[], ["a"], ["a", "b", "c"]].map((parts) => listed(parts))).toEqual([
    "",
    "a",
    "a, b and c",
  ]);
  expect(listed(["a and b", "c"], "or")).toBe("a and b or c");
  const durations = [-1, 59, 60, 47 * 3_600, 48 * 3_600].map((seconds) =>
    formatDuration(seconds * 1000),
  );
  expect(durations).toEqual(["0 seconds", "59 seconds", "1 minute", "47 hours", "2 days"]);
});

test("names sort by their numbers, whatever their case", () => {
  const names = ["node-10", "Node-9", "node-2"].sort((a, b) =>
    compareText(naturalKey(a), naturalKey(b)),
  );
  expect(names).toEqual(["node-2", "Node-9", "node-10"]);
});

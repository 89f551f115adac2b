import { expect, test } from "vitest";
import { depthOf, isWithin, lastSegment, lineageOf, parentOf, rolePathProblem } from "./role-path";

// The names are those of Mesos's own test of its rules.
test.each(["*", "123", "foo..bar", "...", "foo/.bar", "a-b/c_d"])("%j is a role", (path) => {
  expect(rolePathProblem(path)).toBeUndefined();
});

test.each([
  ["", "needs a name"],
  ["..", '".." cannot be part'],
  ["foo/.", '"." cannot be part'],
  ["foo/*", '"*" cannot be part'],
  ["-foo", 'may start with "-"'],
  ["foo/-bar", 'may start with "-"'],
  ["/foo", "slash"],
  ["foo/", "slash"],
  ["foo//bar", "slash"],
  ["foo bar", "a space"],
  ["foo\u007f", "a control character"],
  [`a${"/a".repeat(16)}`, "16 levels"],
  ["a".repeat(254), "253 characters"],
])("%j is not", (path, problem) => {
  expect(rolePathProblem(path)).toContain(problem);
});

test("a path is taken apart by its slashes", () => {
  expect(lineageOf("a/b/c")).toEqual(["", "a", "a/b", "a/b/c"]);
  expect(lineageOf("a/b/c").map(depthOf)).toEqual([0, 1, 2, 3]);
  expect(["a/b", "a"].map(parentOf)).toEqual(["a", ""]);
  expect(["a/b", "a"].map(lastSegment)).toEqual(["b", "a"]);
});

test.each([
  ["a", "a", true],
  ["a/b/c", "a", true],
  ["a", "", true],
  ["ab", "a", false],
  ["a", "a/b", false],
  ["a", "*", false],
])("%j within %j: %s", (path, ancestor, expected) => {
  expect(isWithin(path, ancestor)).toBe(expected);
});

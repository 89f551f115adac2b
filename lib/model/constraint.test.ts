import { expect, test } from "vitest";
import { parseConstraint, propertiesIn } from "./constraint";
import { parseCommand } from "./parse";

const parsed = (text: string) => {
  const result = parseConstraint(text);
  return result.ok ? result.value : result.problem;
};

const is = (property: string, literal: string) => ({
  kind: "test",
  property,
  comparison: "==",
  literal,
});

test("&& binds tighter than ||, and spaces count only inside a word", () => {
  expect(parsed(" a==1||b == two words && !(c==fd:/dc1/r2) ")).toEqual({
    kind: "or",
    operands: [
      is("a", "1"),
      {
        kind: "and",
        operands: [is("b", "two words"), { kind: "not", operand: is("c", "fd:/dc1/r2") }],
      },
    ],
  });
  expect(parsed("  ")).toBeUndefined();
});

test("a prefix may begin with P", () => {
  expect(parsed("name ^Prod")).toMatchObject({ comparison: "^", literal: "Prod" });
});

test.each([
  ["zone = a", 'At character 6: write "==" to compare'],
  ["a == 1 & b == 2", 'At character 8: write "&&" for "and"'],
  ["HasSSD", 'At character 7: expected a comparison such as "==", but found the end'],
  ["a in ()", 'At character 7: expected a list of values, but found ")"'],
  ["exists(a", 'At character 9: expected ")", but found the end'],
  ["a == ", "At character 5: expected a value, but found the end"],
  ["== a", 'At character 1: expected the name of a property, but found "=="'],
  ["(a == 1", 'At character 8: expected ")", but found the end'],
  ["a == 1)", 'At character 7: expected "&&", "||" or the end, but found ")"'],
  ["a == 1 == 2", 'At character 8: expected "&&", "||" or the end, but found "=="'],
  [
    "!a == 1",
    'At character 2: expected "(", since "!" binds tighter than a comparison, but found "a"',
  ],
  ["FaultDomain ^P fd:/dc1", 'At character 13: "^P", a test for primaries alone, is not supported'],
  [`${"(".repeat(40)}a == 1`, "At character 34: this is past the limit of 32 levels of nesting"],
])("%s is refused at its place", (text, problem) => {
  expect(parsed(text)).toBe(problem);
});

test("a command with a bad constraint is refused at that field", () => {
  expect(() => parseCommand({ type: "putWorkload", name: "w", constraint: "a = 1" })).toThrow(
    expect.objectContaining({
      place: { field: "constraint" },
      message: expect.stringContaining("character 3"),
    }),
  );
});

test("each property is named once", () => {
  const result = parseConstraint("a == 1 || !(b > 2 && a < 5)");
  expect(result.ok && propertiesIn(result.value)).toEqual(["a", "b"]);
});

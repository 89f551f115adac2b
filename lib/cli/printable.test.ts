import fc from "fast-check";
import { expect, test } from "vitest";
import { printable, printableJson, printableLines } from "./printable";

test("spells out escapes, line breaks and marks of direction, and keeps other text", () => {
  expect(printable("\x1b[2J\r\x9b\u202e é東😀")).toBe("\\u001b[2J\\u000d\\u009b\\u202e é東😀");
  expect(printableLines("a\r\nb\rc\n")).toBe("a\nb\\u000dc\n");
});

test("JSON holds no control but its own line ends, and reads back equal", () => {
  const text = fc.string({ unit: fc.nat(0x2100).map((code) => String.fromCharCode(code)) });
  fc.assert(
    fc.property(text, (value) => {
      const json = printableJson([value]);
      expect(json.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202a-\u202e]/u);
      expect(JSON.parse(json)).toEqual([value]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

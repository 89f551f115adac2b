import { expect, test } from "vitest";
import { ONE, parseQuantity, quantitiesOf, toStored, writeQuantity } from "./quantity";

// prettier-ignore
test.each([
  [".5", ONE / 2n], ["5.", 5n * ONE], ["+2", 2n * ONE], ["1k", 1000n * ONE], ["1e3", 1000n * ONE], ["1E-3", ONE / 1000n],
  ["1E", 10n ** 18n * ONE], ["1.5Gi", 1536n * 2n ** 20n * ONE], ["4402341478400m", 4402341478400n * 10n ** 6n], ["4.1Gi", 4402341478400n * 10n ** 6n],
  ["3n", 3n], ["7u", 7000n], ["0.1n", 1n], ["9Ei", (2n ** 63n - 1n) * ONE],
])("%s is read exactly", (text, billionths) => expect(parseQuantity(text)).toBe(billionths));

test.each(["1K", "1KB", "1 Gi", "", ".", "1ki", "1e3Mi", "1,5", "Gi"])(
  "%j is no quantity",
  (text) => expect(parseQuantity(text)).toBeUndefined(),
);

test("what is stored is rounded up to a thousandth, and never to nothing", () => {
  expect(quantitiesOf({ cpu: "0.1m" }).get("cpu")).toBe(ONE / 1000n);
  expect(toStored("memory", ONE)).toBe(1);
  expect(toStored("memory", parseQuantity("9T")!)).toBe(8_583_068_848);
});

test("an amount that is written reads back the same", () => {
  for (const [resource, stored, text] of [
    ["cpu", 1_500_000, "1500m"],
    ["cpu", 2e6, "2"],
    ["memory", 2_048_000, "2Gi"],
    ["memory", 476_837, "499999835"],
    ["disk", 0, "0"],
    ["gpu", 3_000, "3"],
  ] as const) {
    expect(writeQuantity(resource, stored)).toBe(text);
    expect(toStored(resource, parseQuantity(text)!)).toBe(stored);
  }
});

import { expect, test } from "vitest";
import { roleColumns } from "./columns";
import { tableLines } from "./table";

test("aligns text left and figures right, by the width that a terminal gives them", () => {
  const lines = tableLines<[string, number | null]>(
    [
      { header: "NAME", cellOf: ([name]) => name },
      { header: "N", cellOf: ([, count]) => count },
    ],
    [
      ["東京-1", 1200],
      ["e\u0301", 0.125],
      ["a\nb", null],
    ],
  );
  expect(lines).toEqual([
    "NAME          N",
    "東京-1    1,200",
    "e\u0301         0.125",
    "a\\u000ab      -",
  ]);
});

test("gives amounts their units, and tells a limit of zero from none", () => {
  const amounts = { guarantee: {}, requested: {}, pendingRequests: {}, owed: {} };
  const consumed = { memory: 1536, cpu: 0.5, gpu: 0 };
  const role = { path: "ci", weight: 1, running: 1, pending: 0, consumed, limit: { gpu: 0 } };
  const [, line] = tableLines(roleColumns(), [{ ...amounts, ...role }]);
  expect(line!.split(/ {2,}/).slice(4)).toEqual(["0.5 cores, 1.5 GiB memory", "-", "0 GPUs"]);
});

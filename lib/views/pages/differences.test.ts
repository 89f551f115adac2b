import { expect, test } from "vitest";
import { differenceOf } from "./differences";

test("a change too small for the usual decimals is still shown", () => {
  const asking = (memory) => ({ name: "web", requests: { cpu: 1, memory } });
  const edit = { kind: "workload", key: "web", before: asking(4096), after: asking(4100) };
  expect(differenceOf(edit).fields).toEqual([
    { field: "Memory request", before: "4 GiB", after: "4.004 GiB" },
  ]);
});

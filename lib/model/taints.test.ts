import { expect, test } from "vitest";
import { formatTaints, parseTaints, parseTolerations } from "./taints";

test("a taint keeps new work off unless it says otherwise", () => {
  expect(parseTaints("gpu; team=ml:noexecute")).toEqual({
    ok: true,
    value: [
      { key: "gpu", effect: "NoSchedule" },
      { key: "team", value: "ml", effect: "NoExecute" },
    ],
  });
  expect(parseTaints("gpu:Never")).toMatchObject({ ok: false, problem: /not one of/ });
  expect(parseTaints("=ml")).toMatchObject({ ok: false });
});

test("tolerations read back as they are written", () => {
  const text = "*, gpu, team=ml:NoExecute, empty=";
  const tolerations = [
    { operator: "Exists" },
    { key: "gpu", operator: "Exists" },
    { key: "team", operator: "Equal", value: "ml", effect: "NoExecute" },
    { key: "empty", operator: "Equal", value: "" },
  ] as const;
  expect(parseTolerations(text)).toEqual({ ok: true, value: tolerations });
  expect(formatTaints(tolerations)).toBe(text);
});

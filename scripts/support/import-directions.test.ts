import { ESLint } from "eslint";
import { expect, test } from "vitest";
import { inProject, ROOT } from "./project.js";

const eslint = new ESLint({ cwd: ROOT });

async function brokenRules(file: string, code: string) {
  const [result] = await eslint.lintText(code, { filePath: inProject(file) });
  return result?.messages.map(({ ruleId }) => ruleId);
}

test.each([
  ["lib/model/a.ts", `import "@/lib/engine/b";`],
  ["lib/engine/a.ts", `import "../store/open";`],
  ["lib/engine/a.ts", `import "@/lib/model/../store/open";`],
  ["lib/formats/csv/a.ts", `export * from "../../engine/b";`],
  ["lib/store/a.ts", `export type B = import("@/lib/views/b").B;`],
  ["lib/views/a.ts", `await import("@/lib/server/b");`],
  ["lib/views/a.ts", "await import(`@/lib/server/b`);"],
  ["lib/server/a.ts", `import "@prisma/client";`],
  ["lib/server/a.ts", `import "@/lib/store/generated/sqlite/client";`],
  ["lib/server/a.ts", `import "./testing/b";`],
  ["components/a.tsx", `export { b } from "@/lib/views/b";`],
  ["components/a.tsx", `export type { B } from "@/lib/server/b";`],
  ["app/a.tsx", `import "@/lib/store/open";`],
])("%s may not say %s", async (file, code) => {
  expect(await brokenRules(file, code)).toEqual(["apportion/import-directions"]);
});

test.each([
  [`import "node:fs";`, "no-restricted-imports"],
  [`import "fs";`, "no-restricted-imports"],
  [`export const now = Date.now();`, "no-restricted-properties"],
  [`export const now = new Date();`, "no-restricted-syntax"],
  [`export const luck = Math.random();`, "no-restricted-properties"],
])("the engine may not say %s", async (code, rule) => {
  expect(await brokenRules("lib/engine/a.ts", code)).toEqual([rule]);
});

test.each([
  ["lib/engine/a.ts", `import "@/lib/model/b"; import "./c";`],
  ["lib/store/a.ts", `import "@prisma/client";`],
  ["components/a.tsx", `import type { B } from "@/lib/views/b"; export type C = B;`],
  ["instrumentation.ts", `await import("@/lib/server/b");`],
  ["lib/engine/a.test.ts", `import "@/lib/store/open"; import "node:fs";`],
  ["lib/engine/testing/a.ts", `import "@/lib/formats/b";`],
])("%s may say %s", async (file, code) => {
  expect(await brokenRules(file, code)).toEqual([]);
});

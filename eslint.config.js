import { builtinModules } from "node:module";
import nextVitals from "eslint-config-next/core-web-vitals";
import nextTypeScript from "eslint-config-next/typescript";
import { defineConfig, globalIgnores } from "eslint/config";
import { importDirections } from "./scripts/support/import-directions.js";

const TESTS = ["**/*.test.{ts,tsx}", "**/testing/**", "e2e/**"];
const PURE = "The engine and the model have no clock, randomness or I/O: take it as an argument.";

export default defineConfig([
  globalIgnores(["dist", "lib/store/generated", "playwright-report", "test-results"]),
  nextVitals,
  nextTypeScript,
  {
    rules: {
      "@typescript-eslint/no-explicit-any": "error",
      "@typescript-eslint/no-unused-vars": [
        "error",
        { argsIgnorePattern: "^_", ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: TESTS,
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  {
    files: ["{app,components,lib}/**/*.{js,ts,tsx}", "{instrumentation,proxy}*.ts"],
    ignores: TESTS,
    plugins: { apportion: { rules: { "import-directions": importDirections } } },
    rules: { "apportion/import-directions": "error" },
  },
  {
    files: ["lib/{engine,model}/**/*.ts"],
    ignores: TESTS,
    rules: {
      "no-restricted-imports": [
        "error",
        {
          paths: builtinModules.map((name) => ({ name, message: PURE })),
          patterns: [{ regex: "^node:", message: PURE }],
        },
      ],
      "no-restricted-globals": [
        "error",
        ...["crypto", "fetch", "performance", "process", "setInterval", "setTimeout"].map(
          (name) => ({ name, message: PURE }),
        ),
      ],
      "no-restricted-properties": [
        "error",
        { object: "Date", property: "now", message: PURE },
        { object: "Math", property: "random", message: PURE },
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "NewExpression[callee.name='Date'][arguments.length=0]", message: PURE },
        { selector: "ImportExpression", message: PURE },
      ],
    },
  },
]);

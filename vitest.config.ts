import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    testTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["lib/**/*.test.ts"], exclude: ["**/*.corpus.test.ts"] },
      },
      { extends: true, test: { name: "corpus", include: ["lib/**/*.corpus.test.ts"] } },
    ],
  },
});

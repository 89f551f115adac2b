import { defineConfig } from "vitest/config";

const CORPUS = "{lib,e2e}/**/*.corpus.test.ts";
const POSTGRES = "{lib,e2e}/**/*.postgres.test.ts";
const PROMETHEUS = "e2e/**/*.prometheus.test.ts";
const KUBERNETES = "e2e/**/*.kubernetes.test.ts";
const FAULTS = "e2e/faults/*.test.ts";
const PACKAGE = "e2e/package.test.ts";

/** For tests that start a server several times, on a machine that may be busy. */
const WITH_SERVERS = { testTimeout: 180_000 };

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // The default leaves one core idle, which on two is half.
    maxWorkers: "100%",
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          // Loading the engine and the store again for each file takes longer than their tests.
          isolate: false,
          include: ["{app,components,lib,scripts}/**/*.test.{ts,tsx}"],
          exclude: [CORPUS, POSTGRES],
        },
      },
      {
        // These start the production build, and use no browser.
        extends: true,
        test: {
          name: "server",
          ...WITH_SERVERS,
          include: ["e2e/**/*.test.ts"],
          exclude: [CORPUS, POSTGRES, PROMETHEUS, KUBERNETES, PACKAGE, FAULTS],
        },
      },
      {
        extends: true,
        test: { name: "faults", ...WITH_SERVERS, include: [FAULTS], exclude: [POSTGRES] },
      },
      { extends: true, test: { name: "package", include: [PACKAGE] } },
      { extends: true, test: { name: "prometheus", include: [PROMETHEUS] } },
      { extends: true, test: { name: "kubernetes", include: [KUBERNETES] } },
      { extends: true, test: { name: "corpus", include: [CORPUS] } },
      {
        // The store's tests once more, on the other database.
        extends: true,
        test: {
          name: "postgres",
          ...WITH_SERVERS,
          include: ["lib/store/**/*.test.ts", POSTGRES],
          exclude: ["**/*.sqlite.test.ts"],
          env: { APPORTION_TEST_DIALECT: "postgresql" },
        },
      },
    ],
  },
});

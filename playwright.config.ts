import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/support/chromium.js";

const CORPUS = "**/*.corpus.spec.ts";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/testing/global-setup.ts",
  // One more than two cores, which would otherwise idle while a page waits for a timer.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: "list",
  use: {
    baseURL: process.env.APPORTION_TEST_URL,
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    // Recording a trace slows every test. Ask for one with `-- --trace on`.
    launchOptions: { executablePath: await findChromium() },
  },
  projects: [
    { name: "browser", testMatch: "**/*.spec.ts", testIgnore: CORPUS },
    { name: "corpus", testMatch: CORPUS, timeout: 180_000 },
  ],
});

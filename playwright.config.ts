import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/support/chromium.js";

const CORPUS = "**/*.corpus.spec.ts";
const ACCESSIBILITY = "**/accessibility*.spec.ts";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/testing/global-setup.ts",
  workers: 2,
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
    { name: "browser", testMatch: "**/*.spec.ts", testIgnore: [CORPUS, ACCESSIBILITY] },
    { name: "accessibility", testMatch: ACCESSIBILITY },
    { name: "corpus", testMatch: CORPUS, timeout: 180_000 },
  ],
});

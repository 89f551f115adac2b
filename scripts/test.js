// Usage: test.js SUITE [arguments for the test runners]
import { existsSync } from "node:fs";
import path from "node:path";
import { ensureBuilt, ensurePrepared } from "./support/build.js";
import { ensureChromium } from "./support/chromium.js";
import { commandOf, ROOT } from "./support/project.js";
import { main, runNode } from "./support/run.js";

const [suiteName = "all", ...filters] = process.argv.slice(2);

/**
 * @param {...string} projects
 * @returns {Promise<void>}
 */
function vitest(...projects) {
  const chosen = projects.flatMap((project) => ["--project", project]);
  const args = [commandOf("vitest"), "run", ...chosen, ...filters];
  return runNode(`pass the ${projects.join(" and ")} tests`, args, { env: { NODE_ENV: "test" } });
}

/**
 * @param {string} project
 * @returns {Promise<void>}
 */
async function onBuild(project) {
  await ensureBuilt();
  await vitest(project);
}

/**
 * @param {string} project
 * @returns {Promise<void>}
 */
async function playwright(project) {
  const env = { CHROME_PATH: await ensureChromium() };
  await ensureBuilt();
  const args = [commandOf("playwright"), "test", `--project=${project}`, ...filters];
  await runNode("pass the browser tests", args, { env });
}

/** @type {Record<string, () => Promise<void>>} */
const SUITES = {
  async all() {
    await ensureBuilt();
    await vitest("unit", "server");
    await playwright("browser");
  },
  unit: () => vitest("unit"),
  e2e: () => playwright("browser"),
  accessibility: () => playwright("accessibility"),
  server: () => onBuild("server"),
  faults: () => onBuild("faults"),
  async corpus() {
    const folder = path.resolve(ROOT, process.env.APPORTION_CORPUS || "../shared/data");
    if (!existsSync(folder)) {
      throw new Error(`There is no corpus in ${folder}. Set APPORTION_CORPUS to its folder.`);
    }
    process.env.APPORTION_CORPUS = folder;
    await onBuild("corpus");
    await playwright("corpus");
  },
  prometheus: () => onBuild("prometheus"),
  async kubernetes() {
    const folder = process.env.APPORTION_KUBERNETES_BIN;
    if (!folder || !existsSync(path.join(folder, "kube-apiserver"))) {
      throw new Error(
        "Set APPORTION_KUBERNETES_BIN to a folder with etcd, kube-apiserver, kube-controller-manager and kubectl. conda-forge has them as etcd, kubernetes-server and kubernetes-client.",
      );
    }
    await onBuild("kubernetes");
  },
  package: () => vitest("package"),
  postgres: () => onBuild("postgres"),
};

await main(async () => {
  const suite = SUITES[suiteName];
  if (!suite) throw new Error(`Choose a suite: ${Object.keys(SUITES).join(", ")}.`);
  await ensurePrepared();
  await suite();
});

/** Installs the package as a user would, so it needs npm's registry, and git. */
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { expect, onTestFinished, test } from "vitest";
import { launch } from "@/lib/cli/testing/launch";
import { scratchFolder } from "@/lib/cli/testing/scratch";
import packageJson from "@/package.json";
import { ensureChromium } from "@/scripts/support/chromium.js";
import { freeLoopbackPort } from "@/scripts/support/ports.js";
import { ROOT } from "@/scripts/support/project.js";

const WITH_A_BUILD = { timeout: 900_000 };
const NPM = [process.execPath, process.env.npm_execpath!];
const PAGES = ["", "/nodes", "/roles", "/shares", "/reservations", "/workloads", "/import"];

async function output(command: string[], cwd: string, env?: Record<string, string>) {
  const { code, stdout, stderr } = await launch(command, { cwd, env }).ended;
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

async function install(...args: string[]) {
  const project = scratchFolder();
  writeFileSync(path.join(project, "package.json"), "{}");
  await output([...NPM, "install", "--no-audit", "--prefer-offline", ...args], project);
  return project;
}

function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(path.join(folder, name)).isFile())
    .sort();
}

async function expectPagesWork(url: string) {
  const browser = await chromium.launch({ executablePath: await ensureChromium() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults: string[] = [];
  const loaded = new Set<string>();
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("response", (reply) => {
    if (reply.status() >= 400) faults.push(`${reply.status()} ${reply.url()}`);
    else loaded.add(reply.request().resourceType());
  });
  for (const route of PAGES) {
    // Only a page whose scripts have run asks for the events.
    const listening = page.waitForRequest(/\/events$/);
    await page.goto(`${url}/clusters/demo${route}`);
    await listening;
    await page.getByRole("heading", { level: 1 }).waitFor();
  }
  expect(faults).toEqual([]);
  expect([...loaded]).toEqual(expect.arrayContaining(["stylesheet", "script", "font", "image"]));
  await browser.close();
}

async function expectWholeProduct(project: string) {
  const installed = path.join(project, "node_modules/apportion");
  const files = filesIn(installed);
  const ours = files.filter((name) => !name.includes("node_modules"));
  expect(ours.filter((name) => !/^(dist\/|docs\/|[^/]+$)/.test(name))).toEqual([]);
  expect(files.filter((name) => /\.(node|map|test\.\w+)$|(^|\/)\.env/.test(name))).toEqual([]);
  for (const bundled of ["next", "react", "prisma"]) {
    expect(existsSync(path.join(project, "node_modules", bundled)), bundled).toBe(false);
  }

  const home = scratchFolder();
  const port = String(await freeLoopbackPort());
  const url = `http://127.0.0.1:${port}`;
  const env = { HOME: home, XDG_DATA_HOME: home, APPORTION_URL: url };
  const command = path.join(project, "node_modules/.bin/apportion");
  const apportion = (line: string) => output([command, ...line.split(" ")], project, env);
  expect(await apportion("--version")).toBe(`${packageJson.version}\n`);

  const server = launch([command, "serve", "--port", port], { cwd: project, env });
  await server.untilPrinted(`Apportion is running at ${url}`);
  await expectPagesWork(url);
  writeFileSync(path.join(project, "nodes.csv"), "name,cpu,memory_gib\nnew-node,4,16\n");
  await apportion("import --nodes nodes.csv");
  expect(await apportion("get nodes")).toContain("new-node");
  expect(await apportion("backup -")).toContain("new-node");
  server.child.kill();
  expect((await server.ended).code).toBe(143);

  expect(filesIn(home).map((name) => path.basename(name))).toContain("apportion.db");
  expect(filesIn(installed)).toEqual(files);
  return files.map((name) => path.join(installed, name));
}

test("the tarball serves the whole product, with no install script", WITH_A_BUILD, async () => {
  const folder = scratchFolder();
  await output([...NPM, "pack", "--pack-destination", folder], ROOT);
  const tarball = path.join(folder, `apportion-${packageJson.version}.tgz`);
  expect(statSync(tarball).size).toBeLessThan(20 * 2 ** 20);
  const files = await expectWholeProduct(await install("--ignore-scripts", tarball));
  const checkout = new RegExp(`["'\`]${ROOT.replace(/\W/g, "\\$&")}/(lib|node_modules)/|"${ROOT}"`);
  expect(files.filter((file) => checkout.test(readFileSync(file, "latin1")))).toEqual([]);
});

test("an install from git builds, and serves the whole product", WITH_A_BUILD, async () => {
  // A repository of the working tree, so that what is not yet committed is tested too.
  const repository = scratchFolder();
  await output(["git", "init", "--bare"], repository);
  const git = ["git", "--git-dir", repository, "--work-tree", ROOT];
  await output([...git, "add", "--all"], ROOT);
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await output([...git, ...author, "commit", "--no-gpg-sign", "--message", "Test"], ROOT);
  await expectWholeProduct(await install(`git+${pathToFileURL(repository)}`));
});

import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Command } from "commander";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { createProgram } from "@/lib/cli/program";
import { launch } from "@/lib/cli/testing/launch";
import { scratchFolder } from "@/lib/cli/testing/scratch";
import { writeFolder } from "@/lib/formats/service-fabric/testing/files";
import { openApiDocument } from "@/lib/server/http/openapi";
import packageJson from "@/package.json";
import { COMMAND } from "@/scripts/support/command.js";
import { inProject } from "@/scripts/support/project.js";
import { type Block, hasCommands, invocationsIn, PAGES, readPage, shows } from "./testing/manual";
import { filesFor } from "./testing/manual-files";
import { startServer, type TestServer } from "./testing/server";

const isRun = (block: Block) => hasCommands(block) && !block.notRun;
const matchesIn = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, found]) => found!);

describe("what the pages print", () => {
  const PRINTED_SERVER = "http://127.0.0.1:3000";
  // A refusal fails the script, which plain curl would pass over.
  const PRELUDE = `set -euo pipefail
apportion() { "$NODE" "$COMMAND" "$@"; }
curl() { command curl --disable --silent --show-error --fail-with-body --noproxy '*' "$@"; }
`;
  let server: TestServer;
  let dataDir: string;
  let demo: Blob;

  async function api(route: string, init?: RequestInit) {
    const reply = await fetch(`${server.url}/api/v1/clusters${route}`, init);
    if (!reply.ok) throw new Error(await reply.text());
    return reply;
  }

  beforeAll(async () => {
    dataDir = mkdtempSync(path.join(tmpdir(), "apportion-manual-"));
    server = await startServer({ APPORTION_DATA_DIR: dataDir });
    demo = await (await api("/demo/export")).blob();
  });
  afterAll(async () => {
    await server.stop();
    rmSync(dataDir, { recursive: true });
  });

  // A reader may start at any page, so none may lean on what another has left.
  beforeEach(async () => {
    const { items } = await (await api("")).json();
    for (const { id } of items) await api(`/${id}`, { method: "DELETE" });
    const body = new FormData();
    body.set("file", demo, "demo.json");
    await api("/demo/imports", { method: "POST", body });
  });

  function run({ text }: Block, cwd: string) {
    const env = {
      NODE: process.execPath,
      COMMAND,
      APPORTION_URL: server.url,
      APPORTION_DATA_DIR: dataDir,
      // The demo stands in for a real master.
      MESOS_URL: `${server.url}/clusters/demo/mesos`,
    };
    const script = PRELUDE + text.replaceAll(PRINTED_SERVER, server.url);
    return launch(["bash", "-c", script], { cwd, env }).ended;
  }

  const pages = PAGES.filter(({ blocks }) => blocks.some(isRun));
  test.each(pages.map((page) => [page.name, page] as const))("%s", async (name, { blocks }) => {
    const folder = writeFolder(scratchFolder(), await filesFor(name));
    for (const block of blocks) {
      if (block.file) writeFolder(folder, { [block.file]: block.text });
      if (!isRun(block)) continue;
      const place = `${name}:${block.line}`;
      expect(block.language, `${place} holds commands`).toBe("sh");
      const elsewhere = block.text.replaceAll(PRINTED_SERVER, "");
      expect(elsewhere, `${place} names another server, so mark it`).not.toContain("://");
      const { code, stdout, stderr } = await run(block, folder);
      expect(code, `${place}\n${stderr}${stdout.slice(-2_000)}`).toBe(0);
      if (block.output === undefined) continue;
      expect(shows(block.output, stdout), `${place} printed:\n${stdout}`).toBe(true);
    }
  });
});

/** The words that are neither a command nor one of its flags, nor a value. */
function unknownWords(words: string[]): string[] {
  let command: Command = createProgram();
  const flags = new Set<string | undefined>(["--help", "--version"]);
  const unknown: string[] = [];
  let isValue = false;
  for (const word of words) {
    const child = command.commands.find((one) => one.name() === word);
    if (isValue) isValue = false;
    else if (child) {
      command = child;
      for (const { long, short } of child.options) flags.add(long).add(short);
    } else if (/^-./.test(word)) {
      if (!flags.has(word)) unknown.push(word);
      isValue = takesValue(command, word);
    } else if (command.commands.length > 0 && !/^[<[]/.test(word)) unknown.push(word);
  }
  return unknown;
}

function takesValue({ options, parent }: Command, flag: string): boolean {
  const option = options.find(({ long, short }) => flag === long || flag === short);
  return option ? option.required : parent !== null && takesValue(parent, flag);
}

function faultOfLink(from: string, target: string): string | undefined {
  const [file, anchor] = target.split("#");
  const name = file ? path.posix.join(path.posix.dirname(from), file) : from;
  if (!existsSync(inProject(name))) return `${from}: there is no ${name}`;
  const anchors = PAGES.find((page) => page.name === name)?.anchors;
  return anchor && !anchors?.includes(anchor) ? `${from}: ${name} has no #${anchor}` : undefined;
}

const linksIn = (prose: string) =>
  matchesIn(prose, /\]\(([^)\s]+)\)/g).filter((target) => !target.includes("://"));

describe("what the pages name", () => {
  const codeOf = ({ prose, blocks }: (typeof PAGES)[number]) =>
    [
      ...matchesIn(prose, /`([^`\n]+)`/g),
      ...blocks.filter(({ language }) => language === "sh").map(({ text }) => text),
    ].join("\n");

  test("each command and flag of apportion exists, run or not", () => {
    const unknown = PAGES.flatMap((page) =>
      invocationsIn(codeOf(page))
        .flatMap(unknownWords)
        .map((word) => `${page.name}: ${word}`),
    );
    expect(unknown).toEqual([]);
  });

  test("each route is in the API's description", () => {
    const { paths } = openApiDocument() as { paths: Record<string, Record<string, object>> };
    const unknown = PAGES.flatMap(({ name, prose }) =>
      [...prose.matchAll(/`(GET|POST|PUT|DELETE) (C\b[^`?]*|\/api\/v1\/[^`?]+)/g)]
        .filter(([, method, route]) => {
          const operations = paths[route!.replace(/^C/, "/api/v1/clusters/{id}")];
          return !operations?.[method!.toLowerCase()];
        })
        .map(([route]) => `${name}: ${route}`),
    );
    expect(unknown).toEqual([]);
  });

  test("each npm script exists", () => {
    const named = PAGES.flatMap((page) => matchesIn(codeOf(page), /npm run (?:-s )?([\w:]+)/g));
    expect(named.filter((name) => !(name in packageJson.scripts))).toEqual([]);
  });

  test("each file of the project exists", () => {
    const PATH = /^((?:app|bench|components|docs|e2e|lib|prisma|scripts)\/[\w./-]+)$/gm;
    const named = PAGES.flatMap((page) => matchesIn(codeOf(page), PATH));
    expect(named.filter((name) => !existsSync(inProject(name)))).toEqual([]);
  });

  test("each link and anchor leads somewhere", () => {
    const faults = PAGES.flatMap(({ name, prose }) =>
      linksIn(prose).flatMap((target) => faultOfLink(name, target) ?? []),
    );
    expect(faults).toEqual([]);
  });

  test("the README links to every page", () => {
    const [readme, ...others] = PAGES;
    const linked = linksIn(readme!.prose);
    expect(others.map(({ name }) => name).filter((name) => !linked.includes(name))).toEqual([]);
  });
});

test("each page that the source points to exists", () => {
  const faults = ["app", "bench", "components", "lib", "scripts"].flatMap((folder) =>
    readdirSync(inProject(folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /\.(js|tsx?)$/.test(name) && !name.includes("generated"))
      .flatMap((name) => {
        const source = readFileSync(inProject(folder, name), "utf8");
        return matchesIn(source, /(?<![\w/])(docs\/[\w/-]+\.\w+(?:#[\w-]+)?)/g).flatMap(
          (target) => faultOfLink(".", target)?.replace(".", `${folder}/${name}`) ?? [],
        );
      }),
  );
  expect(faults).toEqual([]);
});

test("these checks catch a wrong page", () => {
  const [marked, unmarked, mislabelled] = readPage(
    "wrong.md",
    "<!-- not run: why -->\n\n```sh\napportion gte\n```\n\n```sh\nA=1 apportion get nodes --sort -tasks --colour\n```\n\n```bash\ncurl x\n```\n",
  ).blocks;
  expect([marked, unmarked, mislabelled].map((one) => isRun(one!))).toEqual([false, true, true]);
  expect(invocationsIn(marked!.text + unmarked!.text).flatMap(unknownWords)).toEqual([
    "gte",
    "--colour",
  ]);
  expect(faultOfLink("README.md", "docs/rules.md#nowhere")).toContain("has no #nowhere");
  expect(shows("Started 20 tasks: …", "Started  20 tasks: a (20)\n")).toBe(true);
  expect(shows("Started 2 tasks: …", "Started 20 tasks: a (20)\n")).toBe(false);
});

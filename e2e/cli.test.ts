import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { LISTS } from "@/lib/cli/lists";
import { type Launch, launch, launchCommand } from "@/lib/cli/testing/launch";
import { scratchFolder } from "@/lib/cli/testing/scratch";
import { freeLoopbackPort } from "@/scripts/support/ports.js";
import { ROOT } from "@/scripts/support/project.js";
import { startServer, type TestServer } from "./testing/server";

let server: TestServer;
let folder: string;
let cluster: string;
let clusters = 0;

beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());
beforeEach(() => {
  folder = scratchFolder();
  cluster = `c${++clusters}`;
});

function start(line: string, { env, input }: Launch = {}) {
  const settings = { APPORTION_URL: server.url, APPORTION_CLUSTER: cluster, ...env };
  return launchCommand(line.split(" "), { cwd: folder, env: settings, input });
}

const run = (line: string, options?: Launch) => start(line, options).ended;

async function output(line: string, options?: Launch) {
  const { code, stdout, stderr } = await run(line, options);
  expect(code, stderr).toBe(0);
  return stdout;
}

const json = async (line: string, options?: Launch) =>
  JSON.parse(await output(`${line} --json`, options));

const write = (name: string, text: string) => writeFileSync(path.join(folder, name), text);

const api = (route = "") => fetch(`${server.url}/api/v1/clusters/${cluster}${route}`);

async function importSample(replicas = 3) {
  write("nodes.csv", "name,cpu,memory_gib\nn1,4,16\nn2,4,16\n");
  write(
    "jobs.csv",
    `name,team,replicas,cpu,memory_mib\nweb,shop,${replicas},1,512\nbig,ml,1,64,1\n`,
  );
  return output("import --nodes nodes.csv --workloads jobs.csv --role-column team");
}

async function serve(flags: string) {
  const url = `http://127.0.0.1:${await freeLoopbackPort()}`;
  const served = start(`serve --port ${new URL(url).port} ${flags}`, { env: { PORT: "1" } });
  await served.untilPrinted(`Apportion is running at ${url}`);
  return { ...served, url };
}

describe("serve", () => {
  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ] as const)(
    "keeps its data where the user stands, and on %s ends its streams and exits with %i",
    async (signal, code) => {
      const { url, child, ended } = await serve("--data-dir data");
      expect(existsSync(path.join(folder, "data/apportion.db"))).toBe(true);
      const events = await fetch(`${url}/api/v1/clusters/demo/events`);
      child.kill(signal);
      expect(await events.text()).toContain("revision");
      expect(await ended).toMatchObject({ code, stderr: "" });
    },
  );

  test("refuses what npm start refuses", async () => {
    for (const [flags, env, code, message] of [
      ["--port 0", {}, 2, "from 1 to 65535"],
      ["--host 0.0.0.0", {}, 2, "loopback only"],
      ["--log-level info", { APPORTION_ADMIN_TOKEN: "a b" }, 2, "with no spaces"],
      [`--port ${server.port}`, {}, 1, "is in use"],
    ] as const) {
      const ended = await run(`serve --data-dir data ${flags}`, { env });
      expect(ended).toMatchObject({ code, stderr: expect.stringContaining(message) });
    }
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe("import", () => {
  test("creates the cluster, and says what it placed", async () => {
    expect((await importSample()).split("\n")).toEqual([
      "Result: 2 nodes, 2 workloads, 3 tasks running, 1 pending",
      "Started 3 tasks: web (3)",
      `Done: ${cluster} is at revision 1.`,
      "",
    ]);
    expect(await json("get workloads --role shop")).toMatchObject([{ name: "web" }]);
  });

  test("a dry run creates nothing, and its digest confirms it", async () => {
    const input = "name\nn1\n";
    const line = "import --nodes - --machine cpu=8,memory=32GiB";
    const { digest } = await json(`${line} --dry-run`, { input });
    expect((await api()).status).toBe(404);
    expect(await run(`${line} --digest ${digest}`, { input })).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("stdin: note: 1 node: 1 added"),
    });
    expect(await json("get nodes")).toMatchObject([{ machine: { cpu: 8, memory: 32_768 } }]);
  });

  test("names the file and line of each error, and imports nothing", async () => {
    write("bad.csv", "name,cpu,memory_gib\nn1,4,16\nn2,lots,16\n");
    const { code, stdout, stderr } = await run("import --nodes ./bad.csv");
    expect([code, stdout]).toEqual([3, ""]);
    expect(stderr).toMatch(/^\.\/bad\.csv:3: .*lots/m);
    expect((await api()).status).toBe(404);
  });

  test("takes back an export, over a cluster only when told to", async () => {
    await importSample();
    await output("export --output saved.json");
    const input = await output("export");
    expect(readFileSync(path.join(folder, "saved.json"), "utf8")).toBe(input);
    await output(`import - --cluster ${cluster}-copy`, { input });
    expect(await json(`get tasks --cluster ${cluster}-copy`)).toEqual(await json("get tasks"));
    expect(await run("import saved.json")).toMatchObject({
      code: 5,
      stderr: expect.stringContaining("--replace"),
    });
    await output("import saved.json --replace");
  });
});

describe("apply", () => {
  const PLAN = `reason: Growth
commands:
  - type: scaleWorkload
    workload: web
    replicas: 5
`;
  beforeEach(async () => {
    await importSample();
    write("plan.yaml", PLAN);
  });

  test("previews, confirms by digest, and applies once under a key", async () => {
    const preview = await output("apply plan.yaml --dry-run");
    expect(preview).toContain("Would start 2 tasks: web (2)");
    const line = `apply plan.yaml ${/--digest \S+/.exec(preview)![0]} --idempotency-key once`;
    const done = `Started 2 tasks: web (2)\nDone: ${cluster} is at revision 2.\n`;
    expect([await output(line), await output(line)]).toEqual([done, done]);
    expect(await json("get audit --limit 1")).toMatchObject([{ revision: 2, reason: "Growth" }]);
  });

  test("refuses a digest that no longer holds, and shows the new preview", async () => {
    const { digest } = await json("apply plan.yaml --dry-run");
    const input = '[{"type": "scaleWorkload", "workload": "web", "replicas": 4}]';
    await output("apply --reason Piped", { input });
    const { code, stderr } = await run(`apply plan.yaml --digest ${digest}`);
    expect([code, stderr]).toEqual([5, expect.stringContaining("Would start 1 task: web (1)")]);
    expect(await json("get audit --limit 1")).toMatchObject([{ reason: "Piped" }]);
  });

  test.each([
    ["type: setQuota\n    role: ml\n    limit: {cpu: lots}", 3, ":8: commands[1].limit.cpu: "],
    ["type: reserve\n    node: n1\n    role: ml\n    resources: {cpu: 9}", 5, ": commands[1]"],
    ["type: removeNode\n    node: n9", 4, ": commands[1]"],
  ])("places a refused command, and applies none: %j", async (second, exitCode, place) => {
    write("plan.yaml", `${PLAN}  - ${second}\n`);
    const { code, stdout, stderr } = await run("apply plan.yaml --json");
    expect([code, stderr]).toEqual([exitCode, expect.stringMatching(/^plan\.yaml:[6-9]: .*\n$/)]);
    expect(stderr).toContain(place);
    expect(JSON.parse(stdout).error.command).toBe(1);
    expect((await (await api()).json()).revision).toBe(1);
  });
});

describe("get", () => {
  test("prints a table with units", async () => {
    await importSample(2);
    expect((await output("get nodes")).split("\n")).toEqual([
      "NAME  STATE   TASKS  CPU REQUESTED  MEMORY REQUESTED",
      "n1    active      1   1 of 4 cores     0.5 of 16 GiB",
      "n2    active      1   1 of 4 cores     0.5 of 16 GiB",
      "",
    ]);
    expect(await run("get reservations")).toEqual({
      code: 0,
      stdout: "",
      stderr: "No reservations found.\n",
    });
  });

  test.each(LISTS.map(({ name }) => name))("gives the same %s in each form", async (name) => {
    cluster = "demo";
    const { length } = await json(`get ${name}`);
    const lineCount = async (line: string) => (await output(line)).trim().split("\n").length;
    expect(length).toBeGreaterThan(0);
    expect(await lineCount(`get ${name}`)).toBe(length + 1);
    expect(await lineCount(`get ${name} --csv`)).toBe(length + 1);
  });

  test("follows the pages, filters and sorts, and stops quietly when its reader goes", async () => {
    await importSample(2_500);
    const tasks = await json("get tasks --workload web");
    expect(tasks.map(({ index }: { index: number }) => index)).toEqual([...Array(2_500).keys()]);
    expect(await json("get tasks --running")).toHaveLength(8);
    const last = await json("get tasks --pending --sort -index --limit 1001");
    expect([last.length, last[0].index]).toEqual([1_001, 2_499]);
    for (const line of ["get tasks", "get tasks --csv", "export"]) {
      const { child, ended } = start(line);
      child.stdout.destroy();
      expect(await ended).toMatchObject({ code: 0, stderr: "" });
    }
  });

  test("users' text reaches neither the terminal nor a spreadsheet as a command", async () => {
    await importSample();
    const reason = "=1+1\x1b[2J\x9b\u202e";
    const commands = [{ type: "setWeight", role: "ml", weight: 2 }];
    await output("apply", { input: JSON.stringify({ reason, commands }) });
    for (const line of ["get audit", "get audit --json"]) {
      expect(await output(line)).toContain("=1+1\\u001b[2J\\u009b\\u202e");
    }
    expect(await output("get audit --csv")).toContain(`"'=1+1`);
  });
});

describe("backup and restore", () => {
  test("undo a change while the server runs", async () => {
    const { url } = await serve("--data-dir data");
    const env = { APPORTION_URL: url, APPORTION_CLUSTER: "", APPORTION_DATA_DIR: "data" };
    const before = await output("export", { env });
    await output("backup saved", { env });
    await output("apply", { env, input: "[{type: removeWorkload, workload: finetune}]" });
    const changed = await output("export", { env });
    expect(changed).not.toBe(before);

    const input = readFileSync(path.join(folder, "saved")).subarray(0, -100);
    expect((await run("restore saved", { env })).code).toBe(5);
    expect((await run("restore - --replace", { env, input })).code).toBe(3);
    expect((await run("backup data/apportion.db", { env })).code).toBe(2);
    expect(await output("export", { env })).toBe(changed);

    expect(await output("restore saved --replace", { env })).toContain("Restored 1 cluster");
    expect(await output("export", { env })).toBe(before);
    expect(readdirSync(folder)).toEqual(["data", "saved"]);
  });

  test.each(["backup saved --data-dir data", "restore missing --data-dir data"])(
    "%s is an error that creates nothing",
    async (line) => {
      expect([(await run(line)).code, readdirSync(folder)]).toEqual([4, []]);
    },
  );
});

test.each([
  ["serv", 2, "Did you mean serve?"],
  ["get nodes --json --csv", 2, "cannot be used with"],
  ["get shares --node n1", 2, "unknown option"],
  ["get nodes --sort cpu", 2, "Choose from"],
  ["apply --reason --dry-run", 2, "a flag, not a value"],
  ["import", 2, "Name a file"],
  ["apply missing.yaml", 4, "Cannot read missing.yaml: no such file"],
  ["apply .", 1, "Cannot read .: "],
  ["get nodes", 4, "no cluster"],
  ["export --cluster demo --output no/where", 4, "Cannot write no/where"],
])("%s exits with %i and a sentence", async (line, code, message) => {
  const ended = await run(line);
  expect(ended).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(message) });
  expect(ended.stderr).not.toMatch(/^\s+at /m);
});

test("asks which cluster when there are several, and says when no server answers", async () => {
  await importSample();
  expect(await run("get nodes", { env: { APPORTION_CLUSTER: "" } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("several clusters"),
  });
  expect(
    await run(`get nodes --server http://127.0.0.1:${await freeLoopbackPort()}`),
  ).toMatchObject({ code: 6, stderr: expect.stringContaining("Nothing answers") });
});

test("runs in a checkout through npm, with paths from where the user stands", async () => {
  const npm = [process.execPath, process.env.npm_execpath!, "--prefix", ROOT, "run", "-s"];
  const args = `apportion -- export --server ${server.url} --cluster demo -o demo.json`.split(" ");
  const { code, stdout } = await launch([...npm, ...args], { cwd: folder }).ended;
  expect([code, stdout, readdirSync(folder)]).toEqual([0, "", ["demo.json"]]);
});

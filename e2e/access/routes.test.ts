/** Every route, page and command, as every kind of caller. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { ADMIN_TOKEN, callAs } from "@/e2e/testing/sign-in";
import * as c from "@/lib/engine/testing/commands";
import { commandSchema } from "@/lib/model/commands";
import { WRITE_CALLS } from "@/lib/formats/mesos/calls";
import { PAGES, ROUTES } from "./testing/addresses";
import { C, serverWith } from "./testing/tenants";

const GRANTS = {
  stranger: { cluster: "demo", level: "operator" },
  teamViewer: { role: "eng", level: "viewer" },
  teamLead: { role: "eng", level: "lead" },
  viewer: { level: "viewer" },
  lead: { level: "lead" },
  operator: { level: "operator" },
};
type Kind = keyof typeof GRANTS | "nobody" | "admin";

const ADMIN: Kind[] = ["admin"];
const OPERATORS: Kind[] = [...ADMIN, "operator"];
const LEADS: Kind[] = [...OPERATORS, "lead", "teamLead"];
const WHOLE: Kind[] = [...OPERATORS, "lead", "viewer"];
const READERS: Kind[] = [...WHOLE, "teamLead", "teamViewer"];
const CALLERS: Kind[] = [...READERS, "stranger"];
const ANYONE: Kind[] = [...CALLERS, "nobody"];

const IN = "/api/v1/clusters/[cluster]";
const LISTS =
  "audit bursts events findings history inbox limits matches nodes quota-requests report reservations roles schedulers search shares tasks use workloads";

/** Who gets past the door. The bodies are such that nothing changes for those who do. */
const ROUTE_ROWS: Record<string, Kind[] | [Kind[], object]> = {
  "GET /api/v1/health": ANYONE,
  "GET /api/v1/auth/oidc": ANYONE,
  "GET /api/v1/auth/callback/oidc": ANYONE,
  "POST /api/v1/session": ANYONE,
  "GET /api/v1/session": CALLERS,
  "DELETE /api/v1/session": CALLERS,
  "PUT /api/v1/session/password": [],
  "PUT /api/v1/session/view": [OPERATORS, { cluster: "main", role: "eng" }],
  "DELETE /api/v1/session/view": CALLERS,
  "GET /api/v1/openapi.json": CALLERS,
  "GET /api/v1/templates/[kind]": CALLERS,
  "GET /metrics": CALLERS,
  "/api/[[...unknown]]": CALLERS,
  "/mesos/[[...path]]": CALLERS,
  "/clusters/[cluster]/mesos/[[...path]]": READERS,
  ...Object.fromEntries(
    ["people", "groups", "tokens"].flatMap((list) => [
      [`GET /api/v1/${list}`, ADMIN],
      [`DELETE /api/v1/${list}/[id]`, ADMIN],
    ]),
  ),
  "POST /api/v1/people": ADMIN,
  "PUT /api/v1/people/[id]": ADMIN,
  "PUT /api/v1/groups/[id]": ADMIN,
  "POST /api/v1/tokens": ADMIN,
  "GET /api/v1/clusters": CALLERS,
  "POST /api/v1/clusters": ADMIN,
  [`GET ${IN}`]: READERS,
  ...Object.fromEntries(LISTS.split(" ").map((list) => [`GET ${IN}/${list}`, READERS])),
  [`GET ${IN}/audit/[revision]/undo`]: READERS,
  [`GET ${IN}/explain`]: READERS,
  [`POST ${IN}/fit`]: [READERS, { workload: "eng", count: 1 }],
  [`POST ${IN}/mesos-script`]: READERS,
  [`POST ${IN}/quota-yaml`]: READERS,
  [`POST ${IN}/changes`]: [LEADS, { commands: [] }],
  [`POST ${IN}/quota-requests`]: LEADS,
  [`POST ${IN}/quota-requests/[id]/answer`]: [OPERATORS, { decision: "approve" }],
  [`GET ${IN}/export`]: WHOLE,
  [`POST ${IN}/replays`]: WHOLE,
  [`GET ${IN}/drafts`]: WHOLE,
  [`GET ${IN}/drafts/[draft]`]: WHOLE,
  [`GET ${IN}/drafts/[draft]/trial`]: WHOLE,
  [`POST ${IN}/drafts`]: OPERATORS,
  [`PUT ${IN}/drafts/[draft]`]: OPERATORS,
  [`DELETE ${IN}/drafts/[draft]`]: OPERATORS,
  [`POST ${IN}/drafts/[draft]/apply`]: OPERATORS,
  [`POST ${IN}/imports`]: OPERATORS,
  [`PUT ${IN}/demo/play`]: OPERATORS,
  [`DELETE ${IN}/demo/play`]: OPERATORS,
  [`POST ${IN}/demo/reset`]: OPERATORS,
  [`POST ${IN}/copy`]: ADMIN,
  [`DELETE ${IN}`]: ADMIN,
};

const AT = "/clusters/[cluster]";
const PAGE_ROWS: Record<string, Kind[]> = {
  "/": CALLERS,
  "/sign-in": ANYONE,
  "/settings": ADMIN,
  [AT]: READERS,
  ...Object.fromEntries(
    "activity findings inbox nodes nodes/[name] report reservations roles roles/[name] settings shares use workloads workloads/[name]"
      .split(" ")
      .map((page) => [`${AT}/${page}`, READERS]),
  ),
  ...Object.fromEntries(["plan", "plan/[name]", "replay"].map((page) => [`${AT}/${page}`, WHOLE])),
  ...Object.fromEntries(["import", "rebalance"].map((page) => [`${AT}/${page}`, OPERATORS])),
};

const COMMAND_ROWS: [Kind[], { type: string }][] = [
  ...[
    c.node("n9", "1"),
    { type: "putNodeType", name: "u" },
    { type: "removeNodeType", nodeType: "t" },
    { type: "labelNode", node: "n1" },
    c.nodeState("n1", "cordoned"),
    { type: "removeNode", node: "n2" },
    c.settings({}),
    { type: "rebalance", goal: "balance" },
    { type: "setRequestRules", role: "eng/a" },
    c.limit("eng/a", "1", { force: true }),
  ].map((command): [Kind[], { type: string }] => [OPERATORS, command]),
  ...[
    c.limit("eng/a", "1"),
    c.weight("eng/a", 2),
    c.reserve("n1", "eng", "1"),
    c.amend("r1", { note: "n" }),
    c.release("r1"),
    c.work("eng/a", "1"),
    c.scale("eng", 2),
    { type: "setUpgrading", workload: "eng", upgrading: true },
    c.remove("eng"),
    c.finish("eng", 0),
    { type: "moveTask", workload: "eng", index: 0, node: "n1" },
  ].map((command): [Kind[], { type: string }] => [LEADS, command]),
  [[...OPERATORS, "lead"], c.limit("eng", "9")],
  [[...OPERATORS, "lead"], c.work("sales", "1")],
];

const agent = { agent_id: { value: "none" } };
const cores = (name: string) => [
  {
    name: "cpus",
    type: "SCALAR",
    scalar: { value: 1 },
    role: "eng",
    reservation: { principal: name },
  },
];
const MESOS_ROWS: Record<string, [Kind[], (name: string) => object]> = {
  RESERVE_RESOURCES: [LEADS, (name) => ({ agent_id: { value: "n2" }, resources: cores(name) })],
  UNRESERVE_RESOURCES: [LEADS, (name) => ({ agent_id: { value: "n2" }, resources: cores(name) })],
  SET_QUOTA: [[...OPERATORS, "lead"], () => ({ quota_request: { role: "eng", guarantee: [] } })],
  UPDATE_QUOTA: [
    LEADS,
    () => ({ quota_configs: [{ role: "eng/m", limits: { cpus: { value: 1 } } }] }),
  ],
  REMOVE_QUOTA: [[...OPERATORS, "lead"], () => ({ role: "sales" })],
  UPDATE_WEIGHTS: [[...OPERATORS, "lead"], () => ({ weight_infos: [{ role: "eng", weight: 1 }] })],
  DEACTIVATE_AGENT: [OPERATORS, () => agent],
  DRAIN_AGENT: [OPERATORS, () => agent],
  REACTIVATE_AGENT: [OPERATORS, () => agent],
};

let world: Awaited<ReturnType<typeof serverWith>>;
let draft: string;
const callers = new Map<Kind, ReturnType<typeof callAs>>();

beforeAll(async () => {
  world = await serverWith([
    ...c.nodes(2, "16"),
    { type: "putNodeType", name: "t" },
    c.work("eng", "1"),
    c.reserve("n2", "eng/idle", "1"),
  ]);
  draft = (await world.must("POST", `${C}/drafts`, { name: "d" })).id;
  callers.set("nobody", callAs(world.server.url));
  for (const [kind, grant] of Object.entries(GRANTS))
    callers.set(kind as Kind, await world.as(kind, grant));
  callers.set("admin", callAs(world.server.url, ADMIN_TOKEN));
}, 120_000);
afterAll(() => world.server.stop());

async function admitted(call: (as: ReturnType<typeof callAs>, kind: Kind) => Promise<boolean>) {
  const kinds = [];
  for (const [kind, as] of callers) if (await call(as, kind)) kinds.push(kind);
  return kinds.sort();
}

function getsIn({ status, text }: { status: number; text: string }, kind: Kind) {
  expect(status, text).toBeLessThan(500);
  if (status === 401 || status === 403) expect(status).toBe(kind === "nobody" ? 401 : 403);
  return status !== 401 && status !== 403;
}

test("everything has a row", () => {
  expect(Object.keys(ROUTE_ROWS).sort()).toEqual(ROUTES.toSorted());
  expect(Object.keys(PAGE_ROWS).sort()).toEqual(PAGES.toSorted());
  expect(new Set(COMMAND_ROWS.map(([, { type }]) => type))).toEqual(
    new Set(commandSchema.options.map(({ shape }) => shape.type.value)),
  );
  expect(Object.keys(MESOS_ROWS).sort()).toEqual(Object.keys(WRITE_CALLS).sort());
});

test.each(Object.entries(PAGE_ROWS))("the page %s", async (page, kinds) => {
  const path = page
    .replace("[cluster]", "main")
    .replace("nodes/[name]", "nodes/n1")
    .replace("plan/[name]", `plan/${draft}`)
    .replace("[name]", "eng");
  const shown = await admitted(async (as) => {
    const { status, headers } = await as("GET", path);
    expect(headers.get("content-security-policy")).toMatch(/script-src 'self' 'nonce-[^']+';/);
    expect([200, 307, 404]).toContain(status);
    return status !== 404 && !headers.get("location")?.startsWith("/sign-in");
  });
  expect(shown).toEqual(kinds.toSorted());
});

test.each(COMMAND_ROWS.map(([kinds, command]) => [command, kinds] as const))(
  "the command %j",
  async (command, kinds) => {
    const accepted = await admitted(async (as, kind) => {
      const reply = await as("POST", `${C}/changes?dryRun=true`, { commands: [command] });
      if (getsIn(reply, kind)) expect(reply.status, reply.text).toBe(200);
      return reply.status === 200;
    });
    expect(accepted).toEqual(kinds.toSorted());
  },
);

test.each(Object.entries(MESOS_ROWS))("Mesos's %s", async (type, [kinds, payload]) => {
  const call = (kind: Kind) => ({ type, [type.toLowerCase()]: payload(kind) });
  expect(
    await admitted(async (as, kind) =>
      getsIn(await as("POST", "/clusters/main/mesos/api/v1", call(kind)), kind),
    ),
  ).toEqual(kinds.toSorted());
});

function requestOf(route: string) {
  const row = ROUTE_ROWS[route]!;
  const [kinds, body = {}] = Array.isArray(row[0]) ? (row as [Kind[], object]) : [row as Kind[]];
  const [method, folder] = route.includes(" ") ? route.split(" ") : ["GET", route];
  const path = folder!
    .replace("[cluster]", "main")
    .replace(/\[\[.*/, "roles")
    .replace(/\[\w+\]/, "none");
  return { kinds, method: method!, path, body: /POST|PUT/.test(method!) ? body : undefined };
}

test("a route refuses a parameter that it would not heed", async () => {
  // Probes and identity providers add parameters of their own. An import's are options of its files.
  const isStrict = (route: string) => / \/api\/v1\/(?!health|openapi|auth|.*imports)/.test(route);
  const lax = [];
  for (const route of ROUTES.filter(isStrict)) {
    const { method, path, body } = requestOf(route);
    const { status, text } = await callers.get("admin")!(method, `${path}?dryrun=true`, body);
    if (status !== 400 || !text.includes("dryrun")) lax.push(`${route}: ${status} ${text}`);
  }
  expect(lax).toEqual([]);
});

// Last, since the last of them deletes the cluster.
test.each(Object.keys(ROUTE_ROWS))("%s", async (route) => {
  const { kinds, method, path, body } = requestOf(route);
  expect(await admitted(async (as, kind) => getsIn(await as(method, path, body), kind))).toEqual(
    kinds.toSorted(),
  );
});

/** One tenant's names are planted everywhere, and looked for in all that another can get. */
import { afterAll, beforeAll, expect, test } from "vitest";
import * as c from "@/lib/engine/testing/commands";
import { READ_CALLS } from "@/lib/views/mesos/reads";
import { PAGES, ROUTES } from "./testing/addresses";
import { C, serverWith } from "./testing/tenants";

const SECRET = /zebra/i;
const soon = new Date(Date.now() + 3_600_000).toISOString();
const on = (node: string) => ({ constraint: `NodeName == ${node}` });
const marks = { principal: "zebra-owner", labels: { zebra: "zebra" }, note: "zebra note" };
const OWN = ["web", "held", "port", "capped", "split"];

/** Each of the team's workloads waits on something of the other tenants', a top-level one and a sibling. */
const SETUP = [
  ...c.nodes(5, "8/8192"),
  c.reserve("n1", "zebra", "7", { ...marks, ports: c.ports(3000), expiresAt: soon }),
  c.reserve("n5", "org", "2", marks),
  c.reserve("n5", "org/team", "1", {
    refines: [{ role: "org", principal: marks.principal, labels: marks.labels }],
  }),
  c.guarantee("zebra/idle", "9", { expiresAt: soon }),
  c.guarantee("org/zebra", "9", { limit: { cpu: 9 } }),
  c.limit("org/team", "30"),
  c.limit("org/team/capped", "1"),
  c.weight("zebra", 3),
  { type: "setRequestRules", role: "zebra/ruled", require: ["cpu"] },
  c.workload("zebra-port", {
    role: "zebra",
    requests: { cpu: 1 },
    ports: c.ports(2000),
    node: "n2",
    ...on("zebra"),
  }),
  c.workload("zebra-wild", {
    role: "org/zebra",
    node: "n2",
    scheduler: "zebra-scheduler",
    hostsScheduler: "shared",
    containers: [{ name: "zebra-box" }],
  }),
  c.workload("zebra-burst", {
    role: "org",
    requests: { cpu: 1 },
    limits: { cpu: 30 },
    node: "n2",
    process: "zebra-process",
    replicas: 2,
  }),
  c.work("zebra", "3", 1, { name: "zebra-a", node: "n3" }),
  c.work("zebra", "3", 1, { name: "zebra-b", node: "n4" }),
  c.work("zebra", "99", 2, { name: "zebra-huge" }),
  c.work("org/team", "1", 1, { name: "web", node: "n2", scheduler: "shared" }),
  c.work("org/team", "4", 1, { name: "held", ...on("n1") }),
  c.work("org/team", "1", 1, { name: "port", ports: c.ports(2000), ...on("n2") }),
  c.work("org/team/capped", "1", 3, { name: "capped" }),
  c.work("org/team", "7.5", 1, { name: "split" }),
];

let world: Awaited<ReturnType<typeof serverWith>>;
let draft: string;

beforeAll(async () => {
  world = await serverWith(SETUP);
  const change = (reason: string, ...commands: object[]) =>
    world.must("POST", `${C}/changes`, { commands, reason });
  await change("from zebra", c.weight("zebra", 4), c.weight("org/team", 2));
  await change("zebra stays", c.weight("zebra", 4), c.weight("org/team", 3));
  await change("for zebra", c.node("n6", "1"));
  await change("zebra hands over", c.work("zebra", "0", 1, { name: "given" }));
  await change("zebra hands over", c.work("org/team", "0", 1, { name: "given" }));
  await change(
    "zebra waits",
    c.work("zebra", "1", 30, { name: "zebra-many" }),
    c.work("org/team", "2", 9, { name: "owed" }),
    c.settings({ idleReservationHours: 0.000001 }),
  );
  await (
    await world.as("zebra-lead", { role: "zebra", level: "lead" })
  )("POST", `${C}/quota-requests`, { role: "zebra", limit: { cpu: 99 }, reason: "zebra" });
  draft = (
    await world.must("POST", `${C}/drafts`, {
      name: "zebra",
      steps: [{ kind: "commands", commands: [c.weight("zebra", 9)] }],
    })
  ).id;
  await world.must("POST", "/api/v1/clusters", { id: "zebra" });
}, 120_000);
afterAll(() => world.server.stop());

function* everythingAskable(): Generator<[string, string, object?]> {
  const names = {
    nodes: ["n1", "n2", "n3", "n5"],
    roles: ["org", "org%2Fteam"],
    workloads: [...OWN, "owed", "web?show=0"],
    plan: [draft],
  };
  const sorts = ["", "?format=csv", "?group=scheduler", "?node=n2", "?role=org"];
  const folders = [
    ...PAGES,
    ...ROUTES.flatMap((route) => (route.startsWith("GET ") ? route.slice(4) : [])),
  ];
  for (const folder of folders) {
    const path = folder.replace("[cluster]", "main").replace("[draft]", draft);
    const [, list] = /(\w+)\/\[name\]/.exec(path) ?? [];
    if (list)
      for (const name of names[list as keyof typeof names])
        yield ["GET", path.replace("[name]", name)];
    else if (path.includes("[revision]"))
      for (let at = 1; at < 10; at++) yield ["GET", path.replace("[revision]", String(at))];
    else for (const query of sorts) yield ["GET", path + query];
  }
  for (const workload of [...OWN, "owed"]) {
    yield ["GET", `${C}/explain?workload=${workload}`];
    yield ["POST", `${C}/fit`, { workload, count: 50 }];
  }
  yield ["GET", `${C}/search?q=zeb`];
  for (const path of ["roles", "slaves", "state", "quota", "weights"])
    yield ["GET", `/clusters/main/mesos/${path}`];
  for (const type of READ_CALLS.keys()) yield ["POST", "/mesos/api/v1", { type }];
  const commands = [
    ...[
      c.remove("web"),
      c.remove("owed"),
      c.scale("web", 40),
      c.work("org/team", "1", 1, { name: "new", ...on("n2") }),
    ],
    ...[
      c.reserve("n1", "org/team", "8"),
      c.reserve("n2", "org/team", "8"),
      c.reserve("n3", "org/team", "1"),
    ],
    ...[2000, 3000].flatMap((port) =>
      ["n1", "n2"].map((node) => c.reserve(node, "org/team", "0", { ports: c.ports(port) })),
    ),
    ...["r1", "r2", "r3"].flatMap((id) => [c.release(id), c.amend(id, { note: "n" })]),
    ...[
      c.limit("org/team/capped", "9"),
      c.guarantee("org/team/capped", "99"),
      c.weight("org/team/capped", 5),
    ],
    { type: "moveTask", workload: "web", index: 0, node: "n1" },
  ];
  for (const command of commands) {
    yield ["POST", `${C}/changes?dryRun=true&impact=true`, { commands: [command] }];
    yield ["POST", `${C}/changes?impact=true`, { commands: [command], digest: "stale" }];
    for (const route of ["mesos-script", "quota-yaml"])
      yield ["POST", `${C}/${route}`, { commands: [command] }];
  }
}

async function leaksTo(as: Awaited<ReturnType<typeof world.as>>) {
  const leaks = [];
  for (const [method, path, body] of everythingAskable()) {
    const { status, text, headers } = await as(method, path, body);
    expect(status, `${method} ${path} ${JSON.stringify(body)}`).toBeLessThan(500);
    const all = text + [...headers].join();
    const at = all.search(SECRET);
    if (at >= 0)
      leaks.push(
        `${method} ${path} ${JSON.stringify(body) ?? ""}: ${all.slice(Math.max(0, at - 80), at + 40)}`,
      );
  }
  return leaks;
}

test.each(["lead", "viewer"])("a %s of one team gets no name of another's", async (level) => {
  expect(await leaksTo(await world.as(level, { role: "org/team", level }))).toEqual([]);
});

test("the same search finds them for an operator, in every kind of reply", async () => {
  const leaks = (await leaksTo(await world.as("operator", { level: "operator" }))).join("\n");
  const places =
    "/metrics /mesos/api/v1 /explain /fit /findings /audit /inbox /bursts /changes /drafts /nodes/n2 /shares /activity";
  for (const place of places.split(" ")) expect(leaks).toContain(place);
});

import { describe, expect, test } from "vitest";
import { loadInto, mesosService, refusalOf } from "./testing/mesos";

const app = (more = {}) => ({ id: "web", cmd: "run", ...more });
const read = async (file: unknown, options = {}) =>
  (await loadInto({ file }, options)).workloads[0]!;

const NODES = `name,cpu,memory,rack,fault domain
n1,8,8GiB,rack-1,eu/a
n2,8,8GiB,rack-1,eu/a
n3,8,8GiB,rack-2,eu/b
n4,8,8GiB,,eu/b`;

test("an app takes Marathon's defaults", async () => {
  const { workloads, said } = await loadInto({ file: app({ healthChecks: [] }) });
  expect(workloads).toMatchObject([
    { name: "/web", role: "*", replicas: 1, scheduler: "marathon" },
  ]);
  expect([workloads[0]!.requests, workloads[0]!.limits]).toEqual(
    Array(2).fill({ cpu: 1, memory: 128 }),
  );
  expect(said).toContain("1 freely chosen port is not counted (1 service: /web)");
  expect(said).toContain("not modelled: cmd and healthChecks");
});

test("fields that are not read are listed at any depth, and misplaced amounts are a warning", async () => {
  const container = { mem: 2048, docker: { image: "web", portMappings: [{ hostPort: 80 }] } };
  const containers = [{ name: "a", image: {}, resources: { cpus: 1, mem: 64 } }];
  const { said } = await loadInto({
    file: {
      dependencies: ["/db"],
      apps: [app({ container, resources: { cpus: 4 }, labels: { team: "x" } })],
      pods: [{ id: "p", instances: 3, containers }],
    },
  });
  for (const sentence of [
    "not modelled: cmd, container.docker.image, containers.image, dependencies and labels.team.",
    "warning: The field container.mem is not read in an app",
    "warning: The field resources is not read in an app",
    "warning: The field instances is not read in a pod, so it has no effect (1 service: /p)",
    "warning: A hostPort in portMappings is not counted",
  ])
    expect(said).toContain(sentence);
});

test("an empty list of pods may come beside the apps", async () => {
  const { workloads, cluster } = await loadInto({
    "pods.json": [],
    "apps.json": { apps: [app()] },
  });
  expect([cluster.mode, workloads.length]).toEqual(["managed", 1]);
});

test("a dot within an address is a dot", async () => {
  const constraints = [["hostname", "LIKE", "10.0.1.[12]|10.0.2..*"]];
  expect((await read(app({ constraints }))).constraint).toBe(
    "(NodeName in (10.0.1.1, 10.0.1.2) || NodeName ^ 10.0.2.)",
  );
});

test.each([
  ["hostname", "web[12].example.com", "NodeName in (web1.example.com, web2.example.com)"],
  ["hostname", "web1.prod..*", "NodeName ^ web1.prod."],
  ["hostname", "10.1.*", "NodeName ^ 10.1"],
  ["ip", "10.0.1.5", "ip in (10.0.1.5)"],
  ["ip", "10.0..*", "ip ^ 10.0."],
  ["size", "m4\\.large", "size in (m4.large)"],
])("the dots of %s LIKE %s are dots", async (field, pattern, constraint) => {
  const constraints = [[field, "LIKE", pattern]];
  expect((await read(app({ constraints }))).constraint).toBe(constraint);
});

test("limits, volumes and numbers written as text are read", async () => {
  const container = { volumes: [{ persistent: { size: 100 } }, { hostPath: "/x" }] };
  const resourceLimits = { cpus: "unlimited", mem: 512 };
  const { requests, limits } = await read({
    app: app({ cpus: "0.5", disk: 5, container, resourceLimits }),
  });
  expect([requests, limits]).toEqual([
    { cpu: 0.5, memory: 128, disk: 105 },
    { memory: 512, disk: 105 },
  ]);
});

test("a pod adds its executor to its containers", async () => {
  const containers = ["a", "b"].map((name) => ({
    name,
    resources: { cpus: 0.1, mem: 128 },
    resourceLimits: { cpus: 0.5 },
    endpoints: name === "a" ? [{ hostPort: 8080 }] : [],
  }));
  expect(await read([{ id: "/p", containers, scaling: { instances: 3 } }])).toMatchObject({
    replicas: 3,
    requests: { cpu: 0.3, memory: 288, disk: 10 },
    limits: { cpu: 1.1, memory: 288, disk: 10 },
    ports: [{ begin: 8080, end: 8080 }],
  });
});

test.each([
  [{ portDefinitions: [{ port: 80 }] }, []],
  [{ portDefinitions: [{ port: 80 }, { port: 0 }], requirePorts: true }, [80]],
  [{ ports: [443], requirePorts: true }, [443]],
  [
    { networks: [{ mode: "container/bridge" }], container: { portMappings: [{ hostPort: 81 }] } },
    [81],
  ],
  [
    {
      ports: [5000],
      container: { docker: { network: "BRIDGE", portMappings: [{ hostPort: 82 }] } },
    },
    [82],
  ],
])("the fixed host ports of %j", async (fields, ports) => {
  expect((await read(app(fields))).ports.map(({ begin }) => begin)).toEqual(ports);
});

describe("the role", () => {
  const group = (enforceRole: boolean, more = {}) => ({
    id: "/dev",
    enforceRole,
    groups: [{ id: "shop", apps: [app(more)] }],
  });

  test("is the enforcing group's, the app's, the option's, or that of the one pool accepted", async () => {
    expect(await read(group(true), { role: "x" })).toMatchObject({
      name: "/dev/shop/web",
      role: "dev",
    });
    expect((await read(group(false, { role: "own" }), { role: "x" })).role).toBe("own");
    expect((await read(group(false), { role: "x" })).role).toBe("x");
    expect(await read(app({ acceptedResourceRoles: ["slave_public"] }))).toMatchObject({
      role: "slave_public",
      acceptedRoles: ["slave_public"],
    });
  });

  test("is enforced by a group in another file", async () => {
    const files = {
      app: app({ id: "/dev/api" }),
      group: { id: "dev", enforceRole: true, apps: [] },
    };
    expect((await loadInto(files)).workloads).toMatchObject([{ name: "/dev/api", role: "dev" }]);
  });

  test("cannot differ from the one enforced, nor accept another's pool", async () => {
    expect(await refusalOf({ file: group(true, { role: "prod" }) })).toContain(
      "its group enforces dev",
    );
    const { workloads, said } = await loadInto({
      file: group(true, { acceptedResourceRoles: ["prod"] }),
    });
    expect(workloads[0]!.acceptedRoles).toEqual(["*"]);
    expect(said).toContain("warning: Work of dev cannot use what is reserved for prod");
  });
});

test.each([
  [["hostname", "UNIQUE"], "1 1 1 1"],
  [["hostname", "MAX_PER", "1"], "1 1 1 1"],
  [["@hostname", "CLUSTER", "n2"], "0 5 0 0"],
  [["rack", "IS", "rack-2"], "0 0 5 0"],
  [["rack", "UNIQUE"], "1 0 1 0"],
  [["rack", "MAX_PER", "2"], "1 1 2 0"],
  [["rack", "GROUP_BY"], "2 1 2 0"],
  [["rack", "LIKE", "rack-[2-3]"], "0 0 5 0"],
  [["rack", "LIKE", "ra.*"], "2 2 1 0"],
  [["rack", "LIKE", ".+"], "2 2 1 0"],
  [["rack", "UNLIKE", "rack-(1|7)"], "0 0 3 2"],
  [["hostname", "UNLIKE", "n1|n[34].*"], "0 5 0 0"],
  [["@zone", "IS", "b"], "0 0 3 2"],
  [["@region", "MAX_PER", "3"], "1 1 1 0"],
])("five instances under %j", async (constraint, counts) => {
  const { nodes } = await loadInto({
    "nodes.csv": NODES,
    file: app({ instances: 5, constraints: [constraint] }),
  });
  expect(nodes.map(({ tasks }) => tasks).join(" ")).toBe(counts);
});

test.each([
  ["rack", "CLUSTER"],
  ["rack", "LIKE", "(a+)+b"],
  ["rack", "LIKE", "[a-z][a-z][a-z]"],
  ["rack", "UNLIKE", "a.*"],
  ["rack", "LIKE", "rack-."],
  ["rack", "LIKE", "rack.[1-3]"],
  ["rack", "UNLIKE", "rack.a"],
  ["rack", "LIKE", "rack..*"],
  ["zone", "LIKE", "us.east.1a"],
  ["zone", "LIKE", "eu.west.a"],
  ["slot", "LIKE", "1.2"],
  ["hostname", "LIKE", "node.[1-3]"],
  ["hostname", "LIKE", "node..*"],
  ["rack", "LIKE", "rack-[3-1]"],
  ["rack", "IS", "a || NodeName != b"],
])("the constraint %s %s %s is listed as not modelled", async (...constraint) => {
  const { workloads, said } = await loadInto({ file: app({ constraints: [constraint] }) });
  expect(workloads[0]!.constraint).toBeUndefined();
  expect(said).toContain(`warning: The constraint ${constraint.join(" ")} is not modelled`);
});

test.each([
  [app({ cpu: 4 }), 'The app "web", Write "cpus", not "cpu"'],
  [app({ Instances: 4 }), 'Write "instances", not "Instances"'],
  [app({ mem: "1GB" }), 'The app "web", mem: '],
  [app({ instances: -1 }), "instances: This cannot be negative"],
  [app({ constraints: [["rack", "NEAR"]] }), "constraints.0.operator: An operator is one of"],
  [app({ constraints: ["hostname", "UNIQUE"] }), "Each constraint is a list of its own"],
  ['HTTP/1.1 200 OK\r\n\r\n{"apps": []}', "begins with the headers of an HTTP reply"],
  [{ cmd: "run" }, "The app, id: This is required"],
  [app({ resourceLimits: { cpus: 0.5 } }), "is below its request"],
  [{ apps: [app(), app({ id: "/web" })] }, "/web comes twice"],
])("%j is refused", async (file, message) => {
  expect(await refusalOf({ file })).toContain(message);
});

test("importing again updates one Marathon's apps, and no other's", async () => {
  const { load } = await mesosService();
  await load({ file: { apps: [app(), app({ id: "db" }), app({ id: "old" })] } });
  await load({ file: app() }, { scheduler: "marathon-dev" });
  const file = { apps: [app(), app({ id: "db", instances: 2 })] };
  const { marathon, workloads } = await load({ file }, { removeMissing: "true" });
  expect(marathon?.workloads).toMatchObject({
    unchanged: { names: ["/web"] },
    changed: { names: ["/db"] },
    missing: { names: ["/old"] },
  });
  expect(workloads.map(({ name }) => name)).toEqual(["/db", "/web", "marathon-dev/web"]);
});

/** `apportion connect` between a real control plane and the production build, against kubectl's own totals. */
import { execFile, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { Random } from "@/lib/engine/testing/random";
import { ourName, parseQuantity } from "@/lib/formats/kubernetes/quantity";
import * as k from "@/lib/formats/kubernetes/testing/objects";
import { isBytes } from "@/lib/model/resources";
import { COMMAND } from "@/scripts/support/command.js";
import { inProject } from "@/scripts/support/project.js";
import { type ControlPlane, withControlPlane } from "./testing/control-plane";
import { OVERHEAD, randomPod } from "./testing/random-pods";
import { ADMIN_TOKEN, callAs, startSignInServer } from "./testing/sign-in";

const BINARIES = process.env.APPORTION_KUBERNETES_BIN ?? "";
const NODES = ["n1", "n2", "n3", "n4", "n5", "n6"];
const SPACES = ["web", "db", "ml"];
const C = "/api/v1/clusters/k8s";
const SOON = { timeout: 120_000, interval: 1_000 };

const inOurUnits = (resource: string, text: string) =>
  Number(parseQuantity(text)) / 1e9 / (isBytes(resource) ? 2 ** 20 : 1);

/** Whatever in the mirror's nodes is not as kubectl describes them. */
function differences(described: string, nodes) {
  const blocks = described.split(/^Name: +/m).slice(1);
  if (blocks.length !== nodes.length) return [`${nodes.length} nodes for ${blocks.length}`];
  return blocks.flatMap((block) => {
    const { name, tasks, resources } = nodes.find((node) => block.startsWith(`${node.name}\n`));
    const pods = Number(/Non-terminated Pods:\s+\((\d+) in total/.exec(block)![1]);
    const rows = [
      ...block
        .split("Allocated resources:")[1]!
        .matchAll(/^ {2}([a-z]\S*) +(\d\S*)(?: \(\S+\))? +(\d\S*)/gm),
    ];
    expect(rows.length).toBe(5);
    const wrong = rows.filter(([, theirs, requests, limits]) => {
      const resource = ourName(theirs!);
      const slack = isBytes(resource) ? 0.001 * pods : 1e-9;
      const ours = resources[resource];
      return !(
        Math.abs(ours.requested - inOurUnits(resource, requests!)) <= slack &&
        Math.abs(ours.limits - inOurUnits(resource, limits!)) <= slack
      );
    });
    return [
      ...(tasks === pods ? [] : [`${name}: ${tasks} pods for ${pods}`]),
      ...wrong.map(([row]) => `${name}: ${row}`),
    ];
  });
}

/** No metrics-server runs without kubelets, so custom resources stand at its addresses. */
async function serveSamples({ call }: ControlPlane) {
  for (const [plural, kind, scope] of [
    ["nodes", "NodeMetrics", "Cluster"],
    ["pods", "PodMetrics", "Namespaced"],
  ]) {
    await call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
      metadata: {
        name: `${plural}.metrics.k8s.io`,
        annotations: { "api-approved.kubernetes.io": "unapproved" },
      },
      spec: {
        ...{ group: "metrics.k8s.io", scope, names: { plural, kind } },
        versions: [
          {
            name: "v1beta1",
            served: true,
            storage: true,
            schema: {
              openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
            },
          },
        ],
      },
    });
  }
  await expect
    .poll(
      () =>
        call(
          "POST",
          "/apis/metrics.k8s.io/v1beta1/nodes",
          k.nodeSample("n1", "1500000000n/2048Ki"),
        ),
      SOON,
    )
    .toBeTruthy();
}

async function scenario(plane: ControlPlane) {
  const [{ call, folder }, random, admin] = [plane, new Random(8), plane.kubeconfig()];
  const run = promisify(execFile);
  const kubectl = async (...args: string[]) =>
    (
      await run(
        join(BINARIES, "kubectl"),
        ["--kubeconfig", admin, "--cache-dir", folder, ...args],
        { maxBuffer: 2 ** 28 },
      )
    ).stdout;
  const pods: string[] = [];
  const addressOf = (path: string) => `/api/v1/namespaces/${path.replace("/", "/pods/")}`;
  let made = 0;
  const churn = async (added: number, removed: number) => {
    for (let count = 0; count < added; count++) {
      const [space, node] = [
        random.pick(SPACES),
        random.chance(0.9) ? random.pick(NODES) : undefined,
      ];
      const path = `${space}/p${made++}`;
      await call("POST", `/api/v1/namespaces/${space}/pods`, randomPod(random, path, node));
      pods.push(path);
    }
    for (let count = 0; count < removed; count++) {
      const address = addressOf(pods.splice(random.between(0, pods.length - 1), 1)[0]!);
      if (random.chance(0.5))
        await call("PATCH", `${address}/status`, {
          status: { phase: random.pick(["Succeeded", "Failed"]) },
        });
      else await call("DELETE", `${address}?gracePeriodSeconds=${random.pick([0, 0, 3_600])}`);
    }
  };

  await call("POST", "/apis/node.k8s.io/v1/runtimeclasses", {
    metadata: { name: "heavy" },
    handler: "heavy",
    overhead: { podFixed: OVERHEAD },
  });
  for (const name of SPACES) await call("POST", "/api/v1/namespaces", k.namespace(name));
  const size = {
    cpu: "255500m",
    memory: "1e12",
    "ephemeral-storage": "1Ti",
    "nvidia.com/gpu": "64",
    "hugepages-2Mi": "8Gi",
    pods: "250",
  };
  for (const name of NODES)
    await call("POST", "/api/v1/nodes", k.node(name, size, { status: { capacity: size } }));
  // More than one page of the connector's list.
  await churn(560, 40);
  await call(
    "POST",
    "/api/v1/namespaces/ml/resourcequotas",
    k.quota("ml/q", { "requests.nvidia.com/gpu": "1k", pods: "900", services: "3" }),
  );
  await call(
    "POST",
    "/api/v1/namespaces/default/limitranges",
    k.limitRange("default/r", { default: { cpu: "200" } }),
  );
  await plane.startQuotaController();
  await serveSamples(plane);
  await kubectl("apply", "-f", inProject("docs/kubernetes/rbac.yaml"));

  const settings = { APPORTION_DATA_DIR: join(folder, "apportion") };
  let server = await startSignInServer(settings);
  onTestFinished(() => server.stop());
  const api = async (method: string, path: string, body?: object) =>
    JSON.parse((await callAs(server.url, ADMIN_TOKEN)(method, path, body)).text);
  await api("POST", "/api/v1/clusters", { id: "k8s" });
  const { token } = await api("POST", "/api/v1/tokens", {
    name: "connector",
    grants: [{ cluster: "k8s", level: "operator" }],
  });
  const env = { ...process.env, APPORTION_URL: server.url, APPORTION_TOKEN: token };
  const connectAs = async (account: string) => [
    COMMAND,
    "connect",
    "--cluster",
    "k8s",
    "--kubeconfig",
    plane.kubeconfig((await kubectl("create", "token", account, "-n", "apportion")).trim()),
  ];
  const connect = async () => {
    const child = spawn(process.execPath, await connectAs("connector"), { env, stdio: "inherit" });
    onTestFinished(() => void child.kill());
    return child;
  };
  const expectEqual = async (cluster = C) => {
    const described = await kubectl("describe", "nodes");
    await expect
      .poll(async () => differences(described, (await api("GET", `${cluster}/nodes`)).items), SOON)
      .toEqual([]);
  };

  await kubectl("create", "serviceaccount", "nobody", "-n", "apportion");
  await expect(run(process.execPath, await connectAs("nobody"), { env })).rejects.toMatchObject({
    code: 7,
    stderr: expect.stringContaining("rbac.yaml"),
  });

  const first = await connect();
  await expectEqual();
  await expect
    .poll(async () => (await api("GET", `${C}/nodes?node=n1`)).items[0].used, SOON)
    .toEqual({ cpu: 1.5, memory: 2 });
  expect(
    (
      await api("POST", `${C}/fit`, {
        manifest: JSON.stringify(k.deployment("default/d", 1, k.box("201"))),
      })
    ).next.message,
  ).toContain("more cpu than its limit");
  await churn(30, 60);
  await expectEqual();

  await plane.restartApiServer();
  await churn(30, 30);
  await expectEqual();

  await server.kill();
  await churn(10, 10);
  server = await startSignInServer({ ...settings, PORT: String(server.port) });
  await expectEqual();

  first.kill("SIGKILL");
  await churn(10, 10);
  await connect();
  await expectEqual();
  expect(JSON.stringify(await api("GET", `${C}/export`))).not.toContain("hunter2");

  for (const format of ["json", "yaml"]) {
    const file = join(folder, `dump.${format}`);
    writeFileSync(
      file,
      await kubectl("get", "nodes,pods,resourcequotas,namespaces", "-A", "-o", format),
    );
    await run(process.execPath, [COMMAND, "import", "--cluster", format, file], {
      env: { ...env, APPORTION_TOKEN: ADMIN_TOKEN },
    });
    await expectEqual(`/api/v1/clusters/${format}`);
  }

  const limit = {
    cpu: 2_000.5,
    memory: 3_000_000.125,
    disk: 2 ** 20,
    gpu: 900,
    "hugepages-2Mi": 65_536,
    pods: 900,
  };
  const { script } = await api("POST", `${C}/quota-yaml`, {
    commands: ["ml", "db"].map((role) => ({ type: "setQuota", role, limit })),
  });
  writeFileSync(join(folder, "quotas.yaml"), script);
  await kubectl("apply", "-f", join(folder, "quotas.yaml"));
  for (const path of ["ml", "db"]) {
    const role = async () => (await api("GET", `${C}/roles?role=${path}`)).items[0];
    await expect.poll(async () => (await role()).limit, SOON).toEqual(limit);
    await expect
      .poll(
        async () => (await role()).resourceQuotas.find(({ key }) => key === "requests.cpu").used,
        SOON,
      )
      .toBeGreaterThan(0);
    const { consumed, pendingRequests, resourceQuotas } = await role();
    for (const [resource, key] of [
      ["cpu", "requests.cpu"],
      ["gpu", "requests.nvidia.com/gpu"],
      ["pods", "pods"],
    ]) {
      const { hard, used } = resourceQuotas.find((one) => one.key === key);
      expect(
        limit[resource!] - consumed[resource!] - (pendingRequests[resource!] ?? 0),
      ).toBeCloseTo(hard - used, 6);
    }
  }
}

test(
  "the mirror equals kubectl's totals, through changes and a restart of every side",
  () => withControlPlane(BINARIES, scenario),
  900_000,
);

/** A real Kubernetes control plane on loopback, with no kubelets. */
import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { freeLoopbackPort } from "@/scripts/support/ports.js";

export interface ControlPlane {
  readonly folder: string;
  /** The file of a kubeconfig for this token, or for the administrator. */
  readonly kubeconfig: (token?: string) => string;
  /** Resolves to its process id. */
  readonly startScheduler: () => Promise<number>;
  /** The one that counts what quotas have used. */
  readonly startQuotaController: () => Promise<number>;
  /** Kills it, does `meanwhile`, and starts it again. */
  readonly restartApiServer: (meanwhile?: () => Promise<void>) => Promise<void>;
  readonly call: <Reply>(method: string, path: string, body?: object) => Promise<Reply>;
}

/** Polls until `check` holds. A check that throws has not held yet. */
export async function until(
  what: string,
  seconds: number,
  everyMs: number,
  check: () => Promise<boolean>,
): Promise<void> {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(everyMs)) {
    if (await check().catch(() => false)) return;
  }
  throw new Error(`Waited ${seconds} s in vain for ${what}.`);
}

function caller(server: string, token: string, certificate: string): ControlPlane["call"] {
  let agent: Agent | undefined;
  return <Reply>(method: string, path: string, body?: object) =>
    new Promise<Reply>((resolve, reject) => {
      agent ??= new Agent({ keepAlive: true, ca: readFileSync(certificate) });
      const headers = {
        authorization: `Bearer ${token}`,
        "content-type": `application/${method === "PATCH" ? "merge-patch+" : ""}json`,
      };
      request(server + path, { method, agent, headers }, (response) => {
        json(response).then((reply) => {
          if ((response.statusCode ?? 500) < 300) resolve(reply as Reply);
          else reject(new Error(`${method} ${path}: ${JSON.stringify(reply)}`));
        }, reject);
      })
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
}

/** `binaries` is the folder that holds the programs. Their logs are kept if this fails. */
export async function withControlPlane<Result>(
  binaries: string,
  work: (plane: ControlPlane) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "apportion-control-plane-"));
  const children: ChildProcess[] = [];
  const start = async (
    program: string,
    flags: Record<string, string | number>,
  ): Promise<number> => {
    const log = openSync(join(folder, `${program}.log`), "a");
    const given = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn(join(binaries, program), given, { stdio: ["ignore", log, log] });
    await once(child, "spawn");
    children.push(child);
    return child.pid as number;
  };
  const file = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const loopback = async (scheme: string): Promise<string> =>
    `${scheme}://127.0.0.1:${await freeLoopbackPort()}`;

  try {
    const [etcd, peer, server] = [
      await loopback("http"),
      await loopback("http"),
      await loopback("https"),
    ];
    const [token, certificate] = [randomUUID(), join(folder, "apiserver.crt")];
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const key = file("accounts.key", String(privateKey.export({ type: "pkcs1", format: "pem" })));
    await start("etcd", {
      "data-dir": join(folder, "etcd"),
      "listen-client-urls": etcd,
      "advertise-client-urls": etcd,
      "listen-peer-urls": peer,
      "initial-advertise-peer-urls": peer,
      "initial-cluster": `default=${peer}`,
    });
    const apiFlags = {
      "etcd-servers": etcd,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": new URL(server).port,
      "endpoint-reconciler-type": "none",
      "cert-dir": folder,
      "token-auth-file": file("tokens.csv", `${token},admin,1,system:masters\n`),
      "authorization-mode": "RBAC",
      "service-account-key-file": key,
      "service-account-signing-key-file": key,
      "service-account-issuer": server,
      // With no controllers, nothing would lift a new node's taint or make a service account.
      "disable-admission-plugins": "TaintNodesByCondition,ServiceAccount",
    };
    const call = caller(server, token, certificate);
    const startApiServer = async (): Promise<number> => {
      const pid = await start("kube-apiserver", apiFlags);
      await until("the API server", 120, 500, async () =>
        Boolean(await call("GET", "/api/v1/namespaces/default")),
      );
      return pid;
    };
    let apiPid = await startApiServer();

    const kubeconfig = (own: string = token): string =>
      file(
        `kubeconfig-${randomUUID()}`,
        JSON.stringify({
          apiVersion: "v1",
          kind: "Config",
          "current-context": "own",
          contexts: [{ name: "own", context: { cluster: "own", user: "own" } }],
          clusters: [{ name: "own", cluster: { server, "certificate-authority": certificate } }],
          users: [{ name: "own", user: { token: own } }],
        }),
      );
    const scheduling = {
      apiVersion: "kubescheduler.config.k8s.io/v1",
      kind: "KubeSchedulerConfiguration",
      leaderElection: { leaderElect: false },
      clientConnection: { kubeconfig: kubeconfig(), qps: 5_000, burst: 5_000 },
    };
    const unserved = { "bind-address": "127.0.0.1", "secure-port": 0 };
    const result = await work({
      folder,
      call,
      kubeconfig,
      startScheduler: () =>
        start("kube-scheduler", {
          ...unserved,
          config: file("scheduler.json", JSON.stringify(scheduling)),
        }),
      startQuotaController: () =>
        start("kube-controller-manager", {
          ...unserved,
          kubeconfig: kubeconfig(),
          controllers: "resourcequota-controller",
          "leader-elect": "false",
          "flex-volume-plugin-dir": folder,
        }),
      async restartApiServer(meanwhile) {
        const child = children.find(({ pid }) => pid === apiPid) as ChildProcess;
        child.kill("SIGKILL");
        await once(child, "exit");
        await meanwhile?.();
        apiPid = await startApiServer();
      },
    });
    process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
    return result;
  } finally {
    for (const child of children) child.kill("SIGKILL");
  }
}

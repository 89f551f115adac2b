/** A real Kubernetes control plane on loopback, with no kubelets: etcd, the API server and the scheduler. */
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
  readonly schedulerPid: number;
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
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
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

/** `binaries` is the folder that holds the three programs. Their logs are kept if this fails. */
export async function withControlPlane<Result>(
  binaries: string,
  work: (plane: ControlPlane) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "apportion-peer-"));
  const children: ChildProcess[] = [];
  const start = async (
    program: string,
    flags: Record<string, string | number>,
  ): Promise<number> => {
    const log = openSync(join(folder, `${program}.log`), "w");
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
    await start("kube-apiserver", {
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
    });
    const call = caller(server, token, certificate);
    await until("the API server", 120, 500, async () =>
      Boolean(await call("GET", "/api/v1/namespaces/default")),
    );

    const kubeconfig = {
      "current-context": "peer",
      contexts: [{ name: "peer", context: { cluster: "peer", user: "admin" } }],
      clusters: [{ name: "peer", cluster: { server, "certificate-authority": certificate } }],
      users: [{ name: "admin", user: { token } }],
    };
    const config = {
      apiVersion: "kubescheduler.config.k8s.io/v1",
      kind: "KubeSchedulerConfiguration",
      leaderElection: { leaderElect: false },
      clientConnection: {
        kubeconfig: file("kubeconfig", JSON.stringify(kubeconfig)),
        qps: 5_000,
        burst: 5_000,
      },
    };
    const schedulerPid = await start("kube-scheduler", {
      "bind-address": "127.0.0.1",
      "secure-port": 0,
      config: file("scheduler.json", JSON.stringify(config)),
    });
    const result = await work({ schedulerPid, call });
    process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
    return result;
  } finally {
    for (const child of children) child.kill("SIGKILL");
  }
}

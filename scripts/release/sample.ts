/** Fills a database with every kind of record, and says what it then holds. */
import { DAY, MINUTE } from "@/lib/model/spans";
import { createDemo } from "@/lib/server/demo-controls";
import { sampleCluster } from "@/lib/server/sampler";
import type { Store } from "@/lib/store/store";
import { ask, send, serveFrom, upload } from "./in-process";
import { kubernetesMirror, managedCommands, MESOS_STATE } from "./sample-clusters";

export const CLUSTERS = ["managed", "kubernetes", "mesos"];

/** What an export carries. The rest of a cluster stays with its server. */
export const EXPORTED = ["export", "nodes", "roles", "reservations", "workloads"];
const KEPT_BESIDE = ["audit", "drafts", "quota-requests", "history?period=2h"];

/** A request, and what it must be answered. */
interface Exchange {
  readonly call: string;
  readonly body?: object;
  readonly headers?: Record<string, string>;
  readonly reply: object;
}

export interface Contents {
  /** The time at which the exchanges hold. Quotas, tokens and history expire after it. */
  readonly at: string;
  readonly exchanges: readonly Exchange[];
}

type Question = Omit<Exchange, "reply">;

const MANAGED = "/clusters/managed";
const GRANTS = [{ cluster: "managed", role: "eng", level: "lead" }];

/** Gives the requests that show each way of signing in to work. */
async function addAccess(store: Store, expiresAt: string): Promise<Question[]> {
  const credentials = { email: "lead@example.com", password: "the password of a sample" };
  await ask("POST /people", { name: "A lead", ...credentials, grants: GRANTS });
  await ask("PUT /groups/operators", { grants: [{ cluster: "mesos", level: "operator" }] });
  const script = { name: "script", grants: GRANTS, expiresAt };
  const { token } = await ask<{ token: string }>("POST /tokens", script);
  const [cookie = ""] = (await send("POST /session", credentials)).headers.getSetCookie();
  // The table is better-auth's, and none of the flows that are turned on writes to it.
  const time = new Date(expiresAt);
  await (
    await store.directory.signInAdapter()
  )({}).create({
    model: "verification",
    data: { identifier: "sample", value: "1", expiresAt: time, createdAt: time, updatedAt: time },
  });
  return [
    ...["people", "groups", "tokens"].map((list) => ({ call: `GET /${list}` })),
    { call: "GET /session", headers: { authorization: `Bearer ${token}` } },
    { call: "GET /session", headers: { authorization: "", cookie: cookie.replace(/;.*/, "") } },
    { call: "POST /session", body: credentials },
  ];
}

async function addDrafts(): Promise<void> {
  const commands = [{ type: "setNodeState", node: "n2", state: "cordoned" }];
  const steps = [{ kind: "commands", commands, summary: "Cordon n2" }];
  const { id } = await ask<{ id: string }>(`POST ${MANAGED}/drafts`, { name: "Applied", steps });
  await ask(`POST ${MANAGED}/drafts/${id}/apply`, {});
  await ask(`POST ${MANAGED}/drafts`, {
    name: "Open",
    steps: [
      { kind: "moveQuota", from: "eng", to: "ops", amounts: { cpu: 1 }, part: "guarantee" },
      { kind: "addNodes", like: "n1", count: 2 },
      { kind: "lose", by: "FaultDomain", value: "west" },
    ],
  });
}

async function addQuotaRequests(expiresAt: string): Promise<void> {
  for (const [cluster, role, decision] of [
    ["managed", "eng/ci", "approve"],
    ["managed", "eng/db", "decline"],
    ["managed", "eng/db", "withdraw"],
    ["managed", "eng", undefined],
    ["mesos", "web", "approve"],
  ]) {
    const requests = `POST /clusters/${cluster}/quota-requests`;
    const asked = { role, limit: { cpu: 18 }, expiresAt, reason: "A busy week" };
    const { id } = await ask<{ id: string }>(requests, asked);
    if (decision) await ask(`${requests}/${id}/answer`, { decision, note: "As agreed" });
  }
}

export async function fillSample(store: Store): Promise<Contents> {
  // The real time, since better-auth has no other clock.
  let now = Date.now();
  const service = serveFrom(store, () => now);
  const expiresAt = new Date(now + DAY).toISOString();

  await createDemo(service);
  await ask("PUT /clusters/demo/demo/play");
  await ask("POST /clusters", { id: "managed", name: "Every kind of record" });
  await ask(`POST ${MANAGED}/changes`, { commands: managedCommands(expiresAt), reason: "Start" });
  await upload("kubernetes", JSON.stringify(kubernetesMirror(now)));
  await upload("mesos", JSON.stringify(MESOS_STATE));
  now += MINUTE;
  const retry = {
    call: `POST ${MANAGED}/changes`,
    body: { commands: [{ type: "finishTask", workload: "builds", index: 1 }] },
    headers: { "idempotency-key": "once" },
  };
  await ask(retry.call, retry.body, retry.headers);
  for (const id of CLUSTERS) await sampleCluster(store, await service.get(id), now);
  now += MINUTE;
  await addDrafts();
  await addQuotaRequests(expiresAt);

  const questions: Question[] = [
    retry,
    { call: "GET /clusters" },
    { call: `GET ${MANAGED}/history?period=7d&role=eng/ci` },
    ...CLUSTERS.flatMap((id) =>
      [...EXPORTED, ...KEPT_BESIDE].map((list) => ({ call: `GET /clusters/${id}/${list}` })),
    ),
    ...(await addAccess(store, expiresAt)),
  ];
  const exchanges: Exchange[] = [];
  for (const { call, body, headers } of questions)
    exchanges.push({ call, body, headers, reply: await ask(call, body, headers) });
  return { at: new Date(now).toISOString(), exchanges };
}

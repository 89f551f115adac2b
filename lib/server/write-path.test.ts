import { describe, expect, test } from "vitest";
import { HOUR, hoursIn, START } from "@/lib/engine/testing/cluster";
import { limit, node, remove, reserve, scale, weight, work } from "@/lib/engine/testing/commands";
import { snapshotOf } from "@/lib/engine/testing/snapshot";
import { gate } from "@/lib/store/testing/scratch";
import { createCluster } from "./changes";
import { serviceWith } from "./testing/service";

describe("a dry run", () => {
  test("says what the commit then does, and stores nothing", async () => {
    const { change, state, audit, clock } = await serviceWith(node("n1", "4"));
    const commands = [reserve("n1", "db", "1"), work("web", "1", 5)];
    const before = await state();
    const preview = await change(commands, { dryRun: true });
    expect(preview).toMatchObject({
      revision: 2,
      effects: { started: [{ workload: "web", role: "web", count: 3 }], stopped: [], moved: [] },
      reservations: ["r1"],
    });
    expect(await state()).toBe(before);
    expect(await audit()).toHaveLength(2);
    clock.now += HOUR;
    expect(await change(commands)).toEqual({ ...preview, revision: 3 });
  });

  test("does not wait for a commit, and is dropped if its caller has gone", async () => {
    const { change, store } = await serviceWith(node("n1", "4"));
    const saving = gate();
    store.mishap = () => saving.opened;
    const commit = change([work("a", "1")]);
    expect((await change([work("b", "1")], { dryRun: true })).revision).toBe(2);
    saving.open();
    await commit;
    const abandoned = change([work("b", "1")], { dryRun: true, signal: AbortSignal.abort() });
    await expect(abandoned).rejects.toThrow("The caller has gone.");
  });
});

describe("a digest", () => {
  test("holds across unrelated edits, time, new ids and a restart", async () => {
    const server = await serviceWith(node("n1", "8"), work("web", "1"), limit("web", "4"));
    const commands = [reserve("n1", "db", "1"), scale("web", 2), limit("web", "5")];
    const { digest } = await server.change(commands, { dryRun: true });
    await server.change([node("n2", "1"), reserve("n2", "other", "1"), weight("other", 2)]);
    server.clock.now += HOUR;
    const outcome = await (await server.another()).change(commands, { digest });
    expect(outcome).toMatchObject({ revision: 4, digest, reservations: ["r2"] });
  });

  test.for([
    ["the effects differ", work("rival", "3")],
    ["an edited record has changed", weight("web", 7)],
  ] as const)("conflicts, with a preview that can be confirmed, when %s", async ([, meanwhile]) => {
    const { change, state } = await serviceWith(node("n1", "4"), weight("web", 2));
    const commands = [weight("web", 3), work("web", "1", 4)];
    const { digest } = await change(commands, { dryRun: true });
    await change([meanwhile]);
    const refusal = await change(commands, { digest }).catch((error) => error);
    expect(refusal).toMatchObject({ code: "stale-preview", status: 409 });
    expect((await state()).cluster.revision).toBe(3);
    const { preview } = refusal.extra;
    expect(preview).toEqual(await change(commands, { dryRun: true }));
    expect(await change(commands, { digest: preview.digest })).toEqual({ ...preview, revision: 4 });
  });

  test("does not confirm other commands with the same effects", async () => {
    const { change } = await serviceWith(node("n1", "4"));
    const { digest } = await change([weight("a", 2)], { dryRun: true });
    await expect(change([weight("a", 3)], { digest })).rejects.toMatchObject({ status: 409 });
  });
});

describe("an idempotency key", () => {
  const key = { idempotencyKey: "once" };
  const commands = [reserve("n1", "db", "1")];

  test("replays the first reply, after later edits and a restart", async () => {
    const server = await serviceWith(node("n1", "4"));
    const first = await server.change(commands, key);
    await server.change([work("web", "3")]);
    expect(await server.change(commands, key)).toEqual(first);
    expect(await (await server.another()).change(commands, key)).toEqual(first);
    expect((await server.state()).reservations.size).toBe(1);
  });

  test("refuses another body", async () => {
    const { change } = await serviceWith(node("n1", "4"));
    await change(commands, key);
    const reused = { code: "key-reused", status: 409 };
    await expect(change([reserve("n1", "db", "2")], key)).rejects.toMatchObject(reused);
    await expect(change(commands, { ...key, reason: "why" })).rejects.toMatchObject(reused);
  });

  test("applies concurrent twins once, on one server or two", async () => {
    const one = await serviceWith(node("n1", "8"));
    const two = await one.another();
    const replies = await Promise.all([one, two, one, two].map((at) => at.change(commands, key)));
    expect(new Set(replies.map((reply) => JSON.stringify(reply))).size).toBe(1);
    expect((await two.state()).reservations.size).toBe(1);
  });

  test("is not spent by a dry run or a refusal", async () => {
    const { change } = await serviceWith(node("n1", "4"));
    await change([weight("a", 2)], { ...key, dryRun: true });
    await expect(change([reserve("n1", "db", "9")], key)).rejects.toMatchObject({ status: 409 });
    expect((await change(commands, key)).revision).toBe(3);
  });

  test("once spent, does not answer a dry run", async () => {
    const { change } = await serviceWith(node("n1", "4"));
    await change(commands, key);
    expect((await change(commands, { ...key, dryRun: true })).reservations).toEqual(["r2"]);
  });

  test("keeps an import that changed nothing from undoing a later edit", async () => {
    const { upload, change, state } = await serviceWith(node("n1", "4"));
    const files = { nodes: "name,cpu\nn1,4\n" };
    expect((await upload("main", files)).revision).toBe(2);
    const first = await upload("main", files, {}, key);
    await change([node("n1", "8")]);
    expect(await upload("main", files, {}, key)).toEqual(JSON.parse(JSON.stringify(first)));
    expect((await state()).nodes.get("n1")?.record.capacity).toEqual({ cpu: 8_000_000 });
  });

  test("settles a write whose reply was lost after it was stored", async () => {
    const { change, store, state } = await serviceWith(node("n1", "4"));
    store.mishap = "fails-after";
    await expect(change(commands, key)).rejects.toMatchObject({ status: 503 });
    expect(await change(commands, key)).toMatchObject({ revision: 3, reservations: ["r1"] });
    expect((await state()).reservations.size).toBe(1);
  });
});

test("a refused command, or a failed commit, leaves nothing of its batch", async () => {
  const { change, state, store } = await serviceWith(node("n1", "4"));
  const before = snapshotOf(await state());
  await expect(change([work("a", "1"), remove("absent")])).rejects.toMatchObject({
    status: 404,
    place: { command: 1, field: "workload" },
  });
  store.mishap = "fails-before";
  await expect(change([work("a", "1")])).rejects.toMatchObject({ status: 503 });
  expect(snapshotOf(await state())).toEqual(before);
});

describe("the audit trail", () => {
  test("has who, when, why, the commands as written, and the records before and after", async () => {
    const { change, audit, clock } = await serviceWith(node("n1", "4"), weight("web", 2));
    clock.now += HOUR;
    const commands = [weight("web", 3), work("web", "500m", 2)];
    await change(commands, { reason: "Launch day" });
    const [entry, ...earlier] = await audit();
    expect(entry).toMatchObject({
      revision: 3,
      at: START + HOUR,
      actor: "operator",
      reason: "Launch day",
      summary: "Set the weight of web to 3; Put workload web",
      detail: {
        commands,
        edits: [
          { kind: "role", key: "web", before: { weight: 2 }, after: { weight: 3 } },
          { kind: "workload", key: "web", before: null, after: { requests: { cpu: 0.5 } } },
        ],
        tasks: { started: 2, stopped: 0, moved: 0 },
      },
    });
    expect(earlier.at(-1)?.summary).toBe("Created the cluster");
  });

  test("keeps the start of a long or a bulky batch, and the full counts", async () => {
    const { change, audit } = await serviceWith(node("n1", "4"));
    const many = (labels: Record<string, string>) =>
      Array.from({ length: 300 }, (_, at) => node(`m${at}`, "1", { labels }));
    await change(many({}));
    await change(many({ text: "x".repeat(2_000) }));
    const [bulky, long] = await audit();
    expect(long?.summary).toBe("Put node m0; Put node m1; Put node m2; 297 more commands");
    expect(long?.detail.commands).toHaveLength(200);
    expect(bulky?.detail).toMatchObject({ commandCount: 300, editCount: 300 });
    expect(JSON.stringify(bulky).length).toBeLessThan(300_000);
  });
});

test("a restart finds every book as it was", async () => {
  const server = await serviceWith(node("n1", "4/64"), reserve("n1", "a", "2"), work("a", "1", 6));
  await server.change([limit("a", "9"), scale("a", 5)]);
  const before = snapshotOf(await server.state());
  await server.store.close();
  expect(snapshotOf(await (await server.another()).state())).toEqual(before);
});

describe("an expiry", () => {
  const expiring = () =>
    serviceWith(
      node("n1", "4"),
      reserve("n1", "db", "3", { expiresAt: hoursIn(1) }),
      limit("web", "3"),
      limit("web", "1", { expiresAt: hoursIn(1) }),
      work("web", "1", 4),
    );

  test("fires at its time, once, however many servers notice", async () => {
    const one = await expiring();
    const two = await one.another();
    one.clock.now += HOUR - 1;
    expect((await two.state()).workloads.get("web")?.running).toBe(1);
    one.clock.now += 1;
    const states = await Promise.all([one, two, one, two].map((server) => server.state()));
    expect(states.map(({ cluster }) => cluster.revision)).toEqual([3, 3, 3, 3]);
    expect(states[0]?.workloads.get("web")?.running).toBe(3);
    expect((await one.audit())[0]).toMatchObject({
      revision: 3,
      actor: "apportion",
      summary: "Lapsed: the quota of web and reservation r1",
    });
  });

  test("that fell due while no server ran fires on the first tick", async () => {
    const server = await expiring();
    await server.store.close();
    server.clock.now += 48 * HOUR;
    const restarted = await server.another();
    await restarted.service.all();
    await restarted.service.all();
    expect(await restarted.store.versionOf("main")).toMatchObject({ revision: 3 });
  });

  test("that cannot be stored leaves the cluster readable, and fires later", async () => {
    const { clock, store, state } = await expiring();
    clock.now += HOUR;
    store.mishap = "fails-before";
    expect((await state()).reservations.size).toBe(1);
    expect((await state()).reservations.size).toBe(0);
  });
});

describe("two servers on one database", () => {
  test("never grant the last cores twice", async () => {
    const one = await serviceWith(node("n1", "5"));
    const two = await one.another();
    const results = await Promise.allSettled(
      Array.from({ length: 12 }, (_, at) => (at % 2 ? one : two).change([reserve("n1", "a", "1")])),
    );
    const told = results.map((one) =>
      one.status === "fulfilled" ? one.value.reservations[0] : one.reason.code,
    );
    expect(told.sort()).toEqual([...Array(7).fill("no-room"), "r1", "r2", "r3", "r4", "r5"]);
  });

  test("each read what the other has acknowledged, small or large", async () => {
    const one = await serviceWith(node("n1", "5000"));
    const two = await one.another();
    for (const [at, replicas] of [1, 2, 3_000, 4].entries()) {
      const [writer, reader] = at % 2 ? [one, two] : [two, one];
      await writer.change([work("web", "1", replicas)]);
      expect((await reader.state()).workloads.get("web")?.running).toBe(replicas);
    }
  });

  test("tell a cluster from a deleted one of the same id and revision", async () => {
    const one = await serviceWith(node("old", "1"));
    const two = await one.another();
    await two.state();
    const heard: unknown[] = [];
    two.service.cache.listen("main", (revision) => heard.push(revision));
    await one.service.delete("main");
    await createCluster(one.service, { id: "main" });
    await one.change([node("new", "1")]);
    const { nodes } = await two.state();
    expect(nodes.values().map(({ record }) => record.name)).toEqual(["new"]);
    expect(heard).toEqual([undefined, 2]);
  });

  test("do not bring back a cluster that is deleted under a write", async () => {
    const one = await serviceWith(node("n1", "1"));
    const two = await one.another();
    one.store.mishap = async () => void (await two.service.delete("main"));
    await expect(one.change([weight("a", 2)])).rejects.toMatchObject({ status: 404 });
    expect(await one.service.all()).toEqual([]);
  });

  test("create, and delete, one id once", async () => {
    const one = await serviceWith(node("n1", "1"));
    const services = [one.service, one.service, (await one.another()).service];
    const statuses = async (calls: Promise<unknown>[]) =>
      (await Promise.allSettled(calls)).map((call) =>
        "reason" in call ? call.reason.status : 200,
      );
    const creations = services.map((service) => createCluster(service, { id: "twin" }));
    expect((await statuses(creations)).sort()).toEqual([200, 409, 409]);
    const deletions = services.map((service) => service.delete("twin"));
    expect((await statuses(deletions)).sort()).toEqual([200, 404, 404]);
  });
});

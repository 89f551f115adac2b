/** The connector between a simulated API server and a real service. A real API server is in e2e. */
import { expect, onTestFinished, test } from "vitest";
import { tasksOf } from "@/lib/engine/read";
import { recordsOf } from "@/lib/engine/records";
import type { ClusterState } from "@/lib/engine/state";
import { Random } from "@/lib/engine/testing/random";
import { keyOf, type Kind } from "@/lib/formats/kubernetes/facts";
import { Inventory } from "@/lib/formats/kubernetes/inventory";
import type { MirrorFile } from "@/lib/formats/kubernetes/mirror-file";
import * as k from "@/lib/formats/kubernetes/testing/objects";
import { isRefusal } from "@/lib/model/refusal";
import { startService } from "@/lib/server/testing/service";
import { ApiRefusal } from "../client";
import { runConnector } from "./connector";
import { type Source, StatusError, type WatchEvent } from "./source";

type Thing = { kind: string; metadata: { name?: string; namespace?: string } };

class Simulated implements Source {
  readonly objects = new Map<string, Thing>();
  private events: (WatchEvent & { kind: string })[] = [];
  private oldest = 0;
  private readonly watches = new Set<{
    kind: string;
    tell: (event: WatchEvent) => void;
    end: (error?: unknown) => void;
  }>();
  private readonly listings = new Map<string, { items: Thing[]; version: number }>();
  failsPage = () => false;

  set(thing: Thing, type = "MODIFIED") {
    const key = `${thing.kind} ${keyOf(thing.metadata)}`;
    if (type === "DELETED") this.objects.delete(key);
    else this.objects.set(key, thing);
    const event = {
      kind: thing.kind,
      type,
      object: {
        ...thing,
        metadata: { ...thing.metadata, resourceVersion: String(this.events.length + 1) },
      },
    };
    this.events.push(event);
    for (const watch of this.watches) if (watch.kind === thing.kind) watch.tell(event);
  }

  /** Breaks every watch, does `meanwhile`, and perhaps forgets the events up to then. */
  interrupt(meanwhile: () => void, forgets: boolean) {
    for (const watch of this.watches) watch.end(new Error("reset"));
    meanwhile();
    if (forgets) this.oldest = this.events.length;
  }

  async page(kind: Kind, token: string | undefined) {
    if (token && this.failsPage()) throw new StatusError(410, "expired");
    if (!token)
      this.listings.set(kind, {
        items: [...this.objects.values()].filter((one) => one.kind === kind),
        version: this.events.length,
      });
    const [{ items, version }, from] = [this.listings.get(kind)!, Number(token ?? -2)];
    // The first page is empty, and yet not the end.
    return {
      items: from < 0 ? [] : items.slice(from, from + 2),
      metadata: {
        continue: from + 2 < items.length ? String(from + 2) : "",
        resourceVersion: String(version),
      },
    };
  }

  watch(kind: Kind, from: string, onOpen: () => void, onEvent: (event: WatchEvent) => void) {
    return new Promise<void>((resolve, reject) => {
      const end = (error?: unknown) => (
        this.watches.delete(watch),
        error ? reject(error) : resolve()
      );
      const watch = { kind, tell: onEvent, end };
      onOpen();
      if (Number(from) < this.oldest) onEvent({ type: "ERROR", object: { code: 410 } });
      for (const event of this.events.slice(Number(from))) if (event.kind === kind) onEvent(event);
      this.watches.add(watch);
    });
  }
}

async function connected(
  source: Simulated,
  lose = (): "request" | "reply" | undefined => undefined,
) {
  const [server, stop, pushed, said] = [
    await startService(),
    new AbortController(),
    [] as MirrorFile[],
    [] as string[],
  ];
  const push = async (file: MirrorFile) => {
    const lost = lose();
    if (lost === "request") throw new Error("down");
    await server.upload("main", { file: JSON.stringify(file) }).catch((error) => {
      if (!isRefusal(error) || error.code !== "missed-update") said.push(`refused: ${error}`);
      throw new ApiRefusal(error.status, {
        error: { code: error.code, message: error.message, detail: "" },
      });
    });
    pushed.push(file);
    if (lost) throw new Error("reset");
  };
  const running = runConnector(
    {
      source,
      inventory: new Inventory("team"),
      say: (line) => said.push(line),
      stop: stop.signal,
      pauseMs: 2,
    },
    push,
  );
  onTestFinished(async () => {
    stop.abort();
    source.interrupt(() => {}, false);
    await running;
  });
  return { ...server, pushed, said };
}

/** All but the indexes and times of tasks, which depend on the order of events. */
function contentsOf(state: ClusterState) {
  const { nodes, roles, workloads } = recordsOf(state);
  const tasks = state.workloads
    .values()
    .flatMap(tasksOf)
    .map(({ workload, node, spec }) => [workload, node, spec.role, spec.requests]);
  return [nodes, roles, workloads, tasks].map((records) =>
    records.map((one) => JSON.stringify(one)).sort(),
  );
}

test.each([1, 2, 3])(
  "through broken watches, expired lists and lost pushes, the mirror equals an import: seed %d",
  async (seed) => {
    const [random, source] = [new Random(seed), new Simulated()];
    source.set(k.node("always"));
    source.failsPage = () => random.chance(0.05);
    const server = await connected(source, () =>
      random.chance(0.1) ? random.pick(["request", "reply"] as const) : undefined,
    );
    const change = () => {
      const [space, node, size] = [
        random.pick(["a", "b", "c"]),
        `n${random.between(1, 4)}`,
        String(random.between(1, 3)),
      ];
      const more = {
        metadata: k.ownedBy("Job", `j${random.between(1, 2)}`),
        status: { phase: random.pick(["Running", "Running", "Succeeded"]) },
      };
      const pod = k.pod(
        `${space}/p${random.between(1, 6)}`,
        random.pick([node, node, undefined]),
        k.box(size),
        more,
      );
      const things = [
        pod,
        pod,
        pod,
        k.node(node, size),
        k.quota(`${space}/q`, { cpu: size }),
        k.namespace(space, random.pick([{}, { team: "a" }, { team: "t" }])),
      ];
      source.set(random.pick(things), random.chance(0.3) ? "DELETED" : "MODIFIED");
    };
    for (let round = 0; round < 25; round++) {
      if (random.chance(0.3)) source.interrupt(change, random.chance(0.5));
      for (let count = random.between(1, 4); count > 0; count--) change();
      await server.upload(
        "whole",
        { file: JSON.stringify(k.list(...source.objects.values())) },
        { nestUnder: "team" },
      );
      const expected = contentsOf(await server.state("whole"));
      await expect
        .poll(async () => contentsOf(await server.state()), { interval: 5, timeout: 20_000 })
        .toEqual(expected);
    }
    expect(server.said.filter((line) => line.startsWith("refused"))).toEqual([]);
    expect(server.pushed.filter(({ since }) => since).length).toBeGreaterThan(5);
  },
);

test("nothing is pushed until every list is whole, and one pod's change is pushed alone", async () => {
  const source = new Simulated();
  for (const thing of [
    k.node("n1"),
    k.namespace("web"),
    ...["a", "b", "c", "d", "e"].map((name) => k.pod(`web/${name}`, "n1", k.box("1"))),
  ])
    source.set(thing);
  let pages = 0;
  source.failsPage = () => ++pages % 4 === 0 && pages < 12;
  const server = await connected(source);
  await expect.poll(() => server.pushed.length, { timeout: 20_000 }).toBe(1);
  source.set(k.pod("web/a", "n1", k.box("2")));
  source.set(k.pod("web/odd", undefined, k.box("1e12")));
  await expect.poll(() => server.pushed.length, { timeout: 20_000 }).toBe(2);
  expect(server.pushed.map(({ nodes, tasks }) => [nodes.length, tasks.length])).toEqual([
    [1, 5],
    [0, 1],
  ]);
  expect([(await server.audit()).length, server.said.at(-1)]).toEqual([
    1,
    expect.stringMatching(/^Left out: Pod web\/odd/),
  ]);

  // After someone else's import, an update would be of another cluster.
  await server.upload("main", { file: JSON.stringify(k.list(k.node("other"))) });
  source.set(k.pod("web/a", "n1", k.box("3")));
  await expect.poll(async () => (await server.state()).workloads.size, { timeout: 20_000 }).toBe(5);
});

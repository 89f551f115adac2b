/** Clients that write to one cluster side by side, and remember what they were told. */
import { expect } from "vitest";
import type { CommandInput } from "@/lib/model/commands";
import type { Outcome, ReservationItem, RoleItem } from "@/lib/views/api/schemas";
import { expectSoundBooks } from "./books";
import { bodyOf, type ClusterClient, type Reply, unlessCutOff } from "./client";

/** A batch removes what its writer added this many batches ago, so the cluster stays small. */
const KEPT = 5;
const MOST_IN_A_ROW = 10_000;

class Writer {
  /** How many of its batches the audit trail has shown. */
  stored = 0;
  acknowledged = 0;
  lastReply: Outcome | undefined;

  constructor(readonly name: string) {}

  keyOf(batch: number) {
    return `${this.name}-${batch}`;
  }

  /** It touches every table, and a second `reserve` would make a second reservation. */
  commandsOf(batch: number): CommandInput[] {
    const [name, role] = [this.keyOf(batch), this.name];
    const old = this.keyOf(batch - KEPT);
    const removals: CommandInput[] = [
      { type: "removeWorkload", workload: old },
      { type: "removeNode", node: old },
    ];
    return [
      { type: "putNode", name, capacity: { cpu: 4, memory: 4_096 } },
      { type: "reserve", node: name, role, resources: { cpu: 1 } },
      { type: "putWorkload", name, role, replicas: 1 + (batch % 8), requests: { cpu: 1 } },
      { type: "setWeight", role, weight: 1 + batch },
      ...(batch > KEPT ? removals : []),
    ];
  }

  get names() {
    const count = Math.min(KEPT, this.stored);
    return Array.from({ length: count }, (_, age) => this.keyOf(this.stored - age));
  }
}

export class Writers {
  private readonly writers: Writer[];
  /** By key, the revisions of acknowledged batches that have not yet been audited. */
  private readonly told = new Map<string, number>();
  /** By key, the revisions of stored batches whose reply was cut off. */
  private readonly untold = new Map<string, number>();
  private audited = 1;

  /** The cluster must be new and empty. */
  constructor(count: number) {
    this.writers = Array.from({ length: count }, (_, at) => new Writer(`writer${at}`));
  }

  get acknowledged() {
    return this.writers.reduce((sum, writer) => sum + writer.acknowledged, 0);
  }

  /**
   * Each writes until a request gets no answer or a failure, and they share out the ways to the
   * cluster. Gives the failures.
   */
  async writeUntilStopped(...ways: ClusterClient[]) {
    const failures: Reply<object>[] = [];
    await Promise.all(
      this.writers.map(async (writer, at) => {
        for (let sent = 0; sent < MOST_IN_A_ROW; sent++) {
          const reply = await unlessCutOff(this.sendNext(writer, ways[at % ways.length]!));
          if (reply?.body.error) failures.push(reply);
          if (reply?.status !== 200) return;
        }
      }),
    );
    return failures;
  }

  /** Sends each writer's last acknowledged batch again, and then its next, which may be a retry too. */
  async retry(cluster: ClusterClient) {
    await Promise.all(
      this.writers.map(async (writer) => {
        if (writer.lastReply) {
          const again = await this.send(writer, writer.acknowledged, cluster);
          expect(bodyOf(again)).toEqual(writer.lastReply);
        }
        bodyOf(await this.sendNext(writer, cluster));
      }),
    );
  }

  /** Holds the cluster to what the writers were told. Gives the count of batches stored unanswered. */
  async judge(cluster: ClusterClient) {
    for (const { revision, reason = "" } of await cluster.auditAfter(this.audited)) {
      expect(revision, "the audit trail has no gap").toBe(++this.audited);
      const writer = this.writers.find(({ name }) => reason.startsWith(`${name}-`))!;
      expect(reason, "each batch is stored once").toBe(writer.keyOf(++writer.stored));
      this.untold.set(reason, revision);
    }
    for (const [key, revision] of this.told) {
      expect(this.untold.get(key), `the acknowledged batch ${key}`).toBe(revision);
      this.untold.delete(key);
    }
    this.told.clear();
    expect((await cluster.summary()).revision).toBe(this.audited);

    const names = this.writers.flatMap((writer) => writer.names).sort();
    const { nodes, workloads } = await expectSoundBooks(cluster);
    const reservations = await cluster.all<ReservationItem>("reservations");
    expect(nodes.map(({ name }) => name).sort()).toEqual(names);
    expect(workloads.map(({ name }) => name).sort()).toEqual(names);
    expect(reservations.map(({ node }) => node).sort()).toEqual(names);
    const roles = await cluster.all<RoleItem>("roles");
    for (const { name, stored } of this.writers) {
      expect(roles.find(({ path }) => path === name)?.weight ?? 1).toBe(1 + stored);
    }
    return this.untold.size;
  }

  private async sendNext(writer: Writer, cluster: ClusterClient) {
    const reply = await this.send(writer, writer.acknowledged + 1, cluster);
    if (reply.status === 200) {
      writer.lastReply = reply.body;
      this.told.set(writer.keyOf(++writer.acknowledged), reply.body.revision);
    }
    return reply;
  }

  private send(writer: Writer, batch: number, cluster: ClusterClient) {
    return cluster.change(writer.commandsOf(batch), { key: writer.keyOf(batch) });
  }
}

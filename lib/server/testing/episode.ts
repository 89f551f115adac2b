/** One cluster's life under random callers, clocks and mishaps. It depends on its seed alone. */
import assert from "node:assert/strict";
import { START } from "@/lib/engine/testing/cluster";
import { Random } from "@/lib/engine/testing/random";
import { type Habits, randomCommand, randomHabits } from "@/lib/engine/testing/random-commands";
import type { CommandInput } from "@/lib/model/commands";
import { isRefusal } from "@/lib/model/refusal";
import { applyChanges, createCluster, type WriteOptions } from "../changes";
import { Service } from "../service";
import { type Answer, Judge } from "./judge";
import type { UnreliableStore } from "./unreliable-store";

const CLUSTER = "simulated";

type Side = 0 | 1;

/** Two connections to one database, which outlast the episodes. */
export interface Stores {
  readonly open: [UnreliableStore, UnreliableStore];
  reopen(side: Side): Promise<void>;
}

const ODDS = {
  write: 30,
  dryRun: 12,
  confirm: 6,
  retry: 6,
  reuseKey: 2,
  failure: 6,
  race: 4,
  jump: 8,
  read: 25,
  restart: 2,
} as const;

export type Action = keyof typeof ODDS;

export class Episode {
  private readonly random: Random;
  private readonly habits: Habits;
  private readonly judge = new Judge();
  private readonly services: [Service, Service];
  private readonly receipts: { key: string; commands: CommandInput[]; answer: Answer }[] = [];
  private now = START;
  private keys = 0;

  constructor(
    private readonly stores: Stores,
    seed: number,
  ) {
    this.random = new Random(seed);
    this.habits = randomHabits(seed);
    this.services = [this.serviceOn(0), this.serviceOn(1)];
  }

  async begin() {
    await createCluster(this.services[0], { id: CLUSTER });
  }

  async step(): Promise<Action> {
    const action = this.random.weighted(Object.entries(ODDS) as [Action, number][]);
    await this[action](this.random.pick([0, 1]));
    return action;
  }

  /** What is on disk must be what was acknowledged, with one audit entry for each revision. */
  async end() {
    const fresh = this.serviceOn(0);
    this.judge.lapse(this.now);
    this.judge.see(await fresh.get(CLUSTER));
    const entries = await fresh.store.audit(CLUSTER, { limit: this.judge.revision + 1 });
    assert.equal(entries.length, this.judge.revision);
    await fresh.delete(CLUSTER);
    assert.equal(await this.services[1].find(CLUSTER), undefined);
  }

  private serviceOn(side: Side) {
    return new Service(this.stores.open[side], () => this.now);
  }

  private batch() {
    return Array.from({ length: this.random.pick([1, 1, 2, 4]) }, () =>
      randomCommand(this.habits, this.random.between(0, 2 ** 31), this.judge.world, this.now),
    );
  }

  private async send(side: Side, body: object, options?: WriteOptions): Promise<Answer> {
    try {
      return await applyChanges(this.services[side], CLUSTER, body, options);
    } catch (error) {
      if (isRefusal(error)) return error.code;
      throw error;
    }
  }

  private async write(side: Side, commands = this.batch(), key = this.keyOrNone()) {
    const answer = await this.send(side, { commands }, { idempotencyKey: key });
    this.judge.lapse(this.now);
    this.judge.hear(commands, answer, this.now);
    if (key && typeof answer !== "string") this.receipts.push({ key, commands, answer });
  }

  /** An empty key is none. */
  private keyOrNone() {
    return this.random.chance(0.5) ? `key-${this.keys++}` : "";
  }

  private async dryRun(side: Side, commands = this.batch()) {
    const answer = await this.send(side, { commands }, { dryRun: true });
    this.judge.lapse(this.now);
    this.judge.hear(commands, answer, this.now, { dryRun: true });
    return answer;
  }

  /** Whatever happens between a preview and its confirmation, only what was shown is done. */
  private async confirm(side: Side) {
    const commands = this.batch();
    const preview = await this.dryRun(side, commands);
    if (typeof preview === "string") return;
    if (this.random.chance(0.5)) await this.write(side);
    const answer = await this.send(side ? 0 : 1, { commands, digest: preview.digest });
    if (answer === "stale-preview") return assert(this.judge.revision > preview.revision);
    this.judge.hear(commands, answer, this.now);
    if (typeof answer !== "string") assert.deepEqual(answer.effects, preview.effects);
  }

  private async retry(side: Side) {
    if (this.receipts.length === 0) return this.write(side);
    const { key, commands, answer } = this.random.pick(this.receipts);
    assert.deepEqual(await this.send(side, { commands }, { idempotencyKey: key }), answer);
    this.judge.lapse(this.now);
  }

  private async reuseKey(side: Side) {
    if (this.receipts.length === 0) return this.write(side);
    const { key, commands } = this.random.pick(this.receipts);
    const body = { commands: [...commands, ...this.batch()] };
    assert.equal(await this.send(side, body, { idempotencyKey: key }), "key-reused");
    this.judge.lapse(this.now);
  }

  /** The caller cannot tell a write that failed from a reply that was lost, and finds out later. */
  private async failure(side: Side) {
    const [commands, key, store] = [this.batch(), this.keyOrNone(), this.stores.open[side]];
    const hitsExpiry = this.judge.isDue(this.now);
    store.mishap = this.random.pick(["fails-before", "fails-after"]);
    const answer = await this.send(side, { commands }, { idempotencyKey: key });
    const wasSpared = store.mishap !== undefined;
    store.mishap = undefined;
    this.judge.lapse(this.now);
    if (wasSpared) return this.judge.hear(commands, answer, this.now);
    assert.equal(answer, "unavailable");

    const next = this.random.pick([0, 1]);
    if (key) return this.write(next, commands, key);
    const state = await this.services[next].get(CLUSTER);
    const isStored = !hitsExpiry && state.cluster.revision > this.judge.revision;
    if (isStored) this.judge.adopt(commands, this.now);
    this.judge.see(state);
  }

  /** The other server commits between this one's decision and its commit, at times the same request. */
  private async race(side: Side) {
    const [commands, key, store] = [this.batch(), `key-${this.keys++}`, this.stores.open[side]];
    const isTwin = this.random.chance(0.3);
    const rival = isTwin ? commands : this.batch();
    store.mishap = () => this.write(side ? 0 : 1, rival, isTwin ? key : "");
    const answer = await this.send(side, { commands }, { idempotencyKey: key });
    store.mishap = undefined;
    this.judge.lapse(this.now);
    const twin = this.receipts.find((receipt) => receipt.key === key);
    if (twin) assert.deepEqual(answer, twin.answer);
    else this.judge.hear(commands, answer, this.now);
  }

  private jump() {
    this.now += this.random.pick([1, 1_000, 1_000, 5_000, 60_000]);
  }

  private async read(side: Side) {
    const state = await this.services[side].get(CLUSTER);
    this.judge.lapse(this.now);
    this.judge.see(state);
  }

  /** Connecting again costs as much as fifty steps, so most restarts lose only the memory. */
  private async restart(side: Side) {
    if (this.random.chance(0.05)) await this.stores.reopen(side);
    this.services[side] = this.serviceOn(side);
  }
}

/** The one way in which a cluster changes: decide on a fork, verify, commit, publish. */
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { decide, decideExpiry, newCluster, type Plan } from "@/lib/engine/decide";
import { nextExpiry } from "@/lib/engine/expiry";
import type { ClusterState } from "@/lib/engine/state";
import { verify } from "@/lib/engine/verify";
import type { AuditEntry, Edit } from "@/lib/model/audit";
import type { Command, CommandInput } from "@/lib/model/commands";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { WriteStage } from "@/lib/model/progress";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import type { Commit, Receipt, Store } from "@/lib/store/store";
import { editsOf } from "@/lib/views/api/edits";
import type { Outcome } from "@/lib/views/api/schemas";
import { auditDetail, describeExpiry } from "./audit";
import { breathing } from "./breathe";
import { digestOf } from "./digest";
import { log } from "./log";
import type { StateCache } from "./state-cache";
import { Turns } from "./turns";

export interface Batch<Reply> {
  readonly commands: readonly Command[];
  /** The commands as they were written, for the audit trail. */
  readonly inputs: readonly CommandInput[];
  readonly summary: string;
  readonly replyWith: (outcome: Outcome, after: ClusterState) => Reply;
  /** Rewords a refused command, for a caller who never saw the commands. */
  readonly locate?: (refusal: Refusal) => Refusal;
}

export interface Write<Reply> {
  readonly cluster: string;
  /** If given, a cluster that does not exist is created under this name. */
  readonly createAs?: string;
  /** Called again whenever the write has lost a race, since its commands may depend on the state. */
  readonly prepare: (state: ClusterState) => Steps<Batch<Reply>>;
  readonly dryRun?: boolean;
  readonly reason?: string;
  readonly digest?: string;
  readonly idempotency?: Pick<Receipt, "key" | "fingerprint">;
  readonly seeds?: boolean;
  readonly onStage?: (stage: WriteStage) => void;
}

/** With no sign-in there is one trusted person, and the clock. */
const OPERATOR = "operator";
const CLOCK = "apportion";

const ATTEMPTS = 200;
const LONGEST_BACKOFF_MS = 40;
const LOST_RACE = Symbol("lost race");

export function noSuchCluster(id: string): Refusal {
  return new Refusal("not-found", `There is no cluster "${id}".`);
}

function* verified(plan: Plan): Steps<Edit[]> {
  const faults = yield* verify(plan);
  if (faults.length > 0)
    throw new Error(`A plan failed its audit: ${faults.slice(0, 5).join("; ")}`);
  return yield* editsOf(plan);
}

export class WritePath {
  private readonly turns = new Turns();
  private readonly expiries = new WeakMap<ClusterState, number>();

  constructor(
    private readonly store: Store,
    private readonly cache: StateCache,
    private readonly now: () => number,
  ) {}

  async write<Reply>(write: Write<Reply>): Promise<Reply> {
    const attempts = (): Promise<Reply> => this.untilDecided(() => this.attempt(write));
    return write.dryRun ? attempts() : this.turns.take(write.cluster, attempts);
  }

  /** The state, with whatever has expired lapsed and stored. */
  async lapsed(state: ClusterState): Promise<ClusterState | undefined> {
    if (!this.isDue(state)) return state;
    const { id } = state.cluster;
    return this.turns.take(id, () => this.untilDecided(() => this.upToDate(id)));
  }

  delete(id: string): Promise<boolean> {
    return this.turns.take(id, () => this.cache.delete(id));
  }

  /** Resolves once no write is in flight. */
  drained(): Promise<void> {
    return this.turns.drained();
  }

  /** Within a process writes take turns. Between servers they race, and the loser decides again. */
  private async untilDecided<Result>(
    attempt: () => Promise<Result | typeof LOST_RACE>,
  ): Promise<Result> {
    for (let lost = 0; lost < ATTEMPTS; lost++) {
      const result = await attempt();
      if (result !== LOST_RACE) return result;
      await setTimeout(Math.random() * Math.min(2 ** lost, LONGEST_BACKOFF_MS));
    }
    throw new Refusal("unavailable", "Other servers kept changing the cluster first. Try again.");
  }

  private async attempt<Reply>(write: Write<Reply>): Promise<Reply | typeof LOST_RACE> {
    const stored = await this.upToDate(write.cluster);
    if (stored === LOST_RACE) return LOST_RACE;
    // Looked up after the state: a twin that commits in between then makes this one lose its race.
    const earlier = stored && !write.dryRun ? await this.receiptFor(write) : undefined;
    if (earlier) return JSON.parse(earlier.reply) as Reply;
    const base = stored ?? (await this.blankCluster(write));

    write.onStage?.("reading");
    const batch = await breathing(write.prepare(base));
    write.onStage?.("placing");
    const now = this.now();
    const plan = await breathing(decide(base, batch.commands, now)).catch((error: unknown) => {
      throw isRefusal(error) && batch.locate ? batch.locate(error) : error;
    });
    write.onStage?.("checking");
    const edits = await breathing(verified(plan));
    const preview: Outcome = {
      revision: base.cluster.revision,
      digest: await breathing(digestOf(batch.commands, edits, plan.effects)),
      effects: plan.effects,
      reservations: plan.createdReservations,
    };
    if (write.digest !== undefined && write.digest !== preview.digest) {
      const message = "This would no longer do what its preview showed. Look at the new preview.";
      throw new Refusal("stale-preview", message, {}, { preview });
    }
    if (write.dryRun) return batch.replyWith(preview, plan.state);
    if (stored && batch.commands.length === 0) return batch.replyWith(preview, stored);

    write.onStage?.("saving");
    const { revision } = plan.state.cluster;
    const reply = batch.replyWith({ ...preview, revision }, plan.state);
    const audit: AuditEntry = {
      revision,
      at: now,
      actor: OPERATOR,
      summary: batch.summary,
      ...(write.reason && { reason: write.reason }),
      detail: auditDetail(plan, batch.inputs, edits),
    };
    const receipt = write.idempotency && { ...write.idempotency, reply: JSON.stringify(reply) };
    return (await this.commit(plan, { audit, receipt, seeds: write.seeds })) ? reply : LOST_RACE;
  }

  private async commit(plan: Plan, rest: Omit<Commit, "changes">): Promise<boolean> {
    const outcome = await this.cache.commit({ changes: plan.changes, ...rest }, plan.state);
    if (outcome === "conflict") return false;
    const { id: cluster, revision } = plan.state.cluster;
    log.debug({ cluster, revision, ...rest.audit.detail.tasks }, "committed");
    return true;
  }

  private async receiptFor<Reply>(write: Write<Reply>): Promise<Receipt | undefined> {
    if (!write.idempotency) return undefined;
    const receipt = await this.store.receipt(write.cluster, write.idempotency.key);
    if (!receipt || receipt.fingerprint === write.idempotency.fingerprint) return receipt;
    throw new Refusal("key-reused", "This Idempotency-Key was used for a different request.");
  }

  private async blankCluster<Reply>(write: Write<Reply>): Promise<ClusterState> {
    const { cluster: id, createAs: name } = write;
    if (name === undefined) throw noSuchCluster(id);
    if (write.seeds && (await this.store.isSeeded())) {
      throw new Refusal("already-exists", "The database has had its first cluster.");
    }
    if ((await this.store.versions()).length >= LIMITS.clusters) {
      const most = formatNumber(LIMITS.clusters);
      throw new Refusal("too-large", `The limit of ${most} clusters is reached.`);
    }
    return newCluster({ id, name, incarnation: randomUUID(), createdAt: this.now() });
  }

  private isDue(state: ClusterState): boolean {
    if (!this.expiries.has(state)) this.expiries.set(state, nextExpiry(state));
    return (this.expiries.get(state) ?? Infinity) <= this.now();
  }

  /** An expiry is a commit of its own, so of several servers exactly one makes it. */
  private async upToDate(id: string): Promise<ClusterState | undefined | typeof LOST_RACE> {
    const state = await this.cache.current(id);
    if (!state || !this.isDue(state)) return state;
    const at = this.now();
    const plan = await breathing(decideExpiry(state, at));
    const edits = await breathing(verified(plan));
    const audit: AuditEntry = {
      revision: plan.state.cluster.revision,
      at,
      actor: CLOCK,
      summary: describeExpiry(edits),
      detail: auditDetail(plan, [], edits),
    };
    return (await this.commit(plan, { audit })) ? plan.state : LOST_RACE;
  }
}

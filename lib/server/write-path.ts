/** The one way in which a cluster changes: decide on a fork, verify, commit, publish. */
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { accessTo, actorOf, requireAdmin, requireNeed } from "@/lib/access/access";
import { authorizeCommands } from "@/lib/access/commands";
import { authorizePlan } from "@/lib/access/enlargement";
import { requireAtMost } from "@/lib/engine/commands/edit";
import { decideExpiry, newCluster, type Plan } from "@/lib/engine/decide";
import { nextExpiry } from "@/lib/engine/expiry";
import { waitsEndedBy } from "@/lib/engine/queues";
import type { ClusterState } from "@/lib/engine/state";
import { verify } from "@/lib/engine/verify/plan";
import type { AuditEntry, Edit } from "@/lib/model/audit";
import type { Command, CommandInput } from "@/lib/model/commands";
import type { Caller } from "@/lib/model/grants";
import { LIMITS } from "@/lib/model/limits";
import { apiPath } from "@/lib/model/paths";
import type { WriteStage } from "@/lib/model/progress";
import type { QuotaRequest } from "@/lib/model/quota-requests";
import { Refusal } from "@/lib/model/refusal";
import type { Sight } from "@/lib/model/sight";
import type { Steps } from "@/lib/model/steps";
import type { Commit, Receipt, Store } from "@/lib/store/store";
import { editsOf } from "@/lib/views/api/edits";
import type { Depth } from "@/lib/views/api/impact";
import type { Preview } from "@/lib/views/api/impact-schema";
import { auditDetail, describeExpiry } from "./audit";
import { breathing } from "./breathe";
import { digestOf } from "./digest";
import { log } from "./log";
import { withinMemory } from "./memory";
import { previewOf } from "./preview";
import type { StateCache } from "./state-cache";
import { Turns } from "./turns";

export interface Batch<Reply> {
  /** What is asked for, as the digest covers it: the commands, or the hash of an export. */
  readonly intent: readonly unknown[];
  /** Left out of a batch that is not made of commands, which only an operator may write. */
  readonly commands?: readonly Command[];
  readonly decide: (now: number, sight: Sight) => Steps<Plan>;
  /** The commands as they were written, for the audit trail. */
  readonly inputs: readonly CommandInput[];
  readonly summary: string;
  /** It takes the place of what the cluster holds, as nothing else may do to an observed one. */
  readonly replaces?: boolean;
  /** It only keeps a mirror up to date or plays the demo, and leaves no entry in the audit trail. */
  readonly isRoutine?: boolean;
  readonly replyWith: (outcome: Preview, after: ClusterState) => Reply;
}

export interface Write<Reply> {
  readonly cluster: string;
  /** If given, a cluster that does not exist is created under this name. */
  readonly createAs?: string;
  /** Called again whenever the write has lost a race, since its commands may depend on the state. */
  readonly prepare: (state: ClusterState) => Steps<Batch<Reply>>;
  readonly dryRun?: boolean;
  /** Adds before beside after to the reply. */
  readonly impact?: Depth;
  readonly reason?: string;
  readonly digest?: string;
  readonly idempotency?: Pick<Receipt, "key" | "fingerprint">;
  readonly seeds?: boolean;
  /** The quota request that this answers, stored with it or not at all. */
  readonly request?: QuotaRequest;
  /** A dry run whose caller has gone is dropped when its turn comes. */
  readonly signal?: AbortSignal;
  readonly onStage?: (stage: WriteStage) => void;
}

/** The actor of an expiry. */
const CLOCK = "apportion";

const ATTEMPTS = 200;
const LONGEST_BACKOFF_MS = 40;
const LOST_RACE = Symbol("lost race");

/** Lines beside each cluster's own. No id holds a space. */
const CREATIONS = "new clusters";
const DRY_RUNS = "dry runs on ";

export function noSuchCluster(id: string): Refusal {
  return new Refusal("not-found", `There is no cluster "${id}".`);
}

export function requireManaged({ cluster: { id, mode } }: ClusterState): void {
  if (mode === "managed") return;
  throw new Refusal(
    "observed",
    `The cluster "${id}" is observed: it mirrors a real one, so it takes dry runs but no edits. To edit it here, make a managed copy, from its menu or with POST ${apiPath(id, "copy")}.`,
  );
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

  async write<Reply>(given: Write<Reply>, caller: Caller): Promise<Reply> {
    const { isOperator } = requireNeed(accessTo(caller, given.cluster), "lead");
    // A stored reply is within its first caller's sight, so a lead's keys are their own.
    const key = given.idempotency &&
      !isOperator && { ...given.idempotency, key: `${caller.id}\n${given.idempotency.key}` };
    const write = key ? { ...given, idempotency: key } : given;
    // Dry runs wait for no commit, but for each other, since each holds a whole plan in memory.
    const line = write.dryRun ? DRY_RUNS + write.cluster : write.cluster;
    return this.turns.take(line, () =>
      this.untilDecided(write.cluster, () => this.attempt(write, caller)),
    );
  }

  /** The state, with whatever has expired lapsed and stored. */
  async lapsed(state: ClusterState): Promise<ClusterState | undefined> {
    if (!this.isDue(state)) return state;
    const { id } = state.cluster;
    return this.turns.take(id, () => this.untilDecided(id, () => this.upToDate(id)));
  }

  /** Resolves to the cluster as it was. */
  async delete(id: string, caller: Caller): Promise<ClusterState> {
    requireAdmin(caller);
    return this.turns.take(id, async () => {
      const state = await this.cache.current(id);
      if (!state || !(await this.cache.delete(id))) throw noSuchCluster(id);
      log.info({ cluster: id, actor: actorOf(caller) }, "deleted");
      return state;
    });
  }

  /** Resolves once no write is in flight. */
  drained(): Promise<void> {
    return this.turns.drained();
  }

  /**
   * Within a process writes take turns. Between servers they race, and the loser decides again
   * while the others wait.
   */
  private async untilDecided<Result>(
    id: string,
    attempt: () => Promise<Result | typeof LOST_RACE>,
  ): Promise<Result> {
    for (let lost = 0; lost < ATTEMPTS; lost++) {
      const result = await (lost === 0 ? attempt() : this.store.withPrecedence(id, attempt));
      if (result !== LOST_RACE) return result;
      await setTimeout(Math.random() * Math.min(2 ** lost, LONGEST_BACKOFF_MS));
    }
    throw new Refusal("unavailable", "Other servers kept changing the cluster first. Try again.");
  }

  private async attempt<Reply>(
    write: Write<Reply>,
    caller: Caller,
  ): Promise<Reply | typeof LOST_RACE> {
    if (write.dryRun && write.signal?.aborted) throw new Refusal("invalid", "The caller has gone.");
    const stored = await this.upToDate(write.cluster);
    if (stored === LOST_RACE) return LOST_RACE;
    // Looked up after the state: a twin that commits in between then makes this one lose its race.
    const earlier = stored && !write.dryRun ? await this.receiptFor(write) : undefined;
    if (earlier) return JSON.parse(earlier.reply) as Reply;
    const base = stored ?? (await this.blankCluster(write, caller));

    write.onStage?.("reading");
    const batch = await withinMemory(write.prepare(base));
    const access = requireNeed(
      accessTo(caller, write.cluster),
      batch.commands ? "lead" : "operator",
    );
    await breathing(authorizeCommands(access, base, batch.commands ?? []));
    if (!write.dryRun && !batch.replaces) requireManaged(base);
    write.onStage?.("placing");
    const now = this.now();
    const plan = await withinMemory(batch.decide(now, access.sight));
    await breathing(authorizePlan(access, plan));
    write.onStage?.("checking");
    const edits = await withinMemory(verified(plan));
    const digest = await breathing(digestOf(batch.intent, edits, plan));
    const preview = await withinMemory(
      previewOf(plan, edits, { digest, now, depth: write.impact, sight: access.sight }),
    );
    if (write.digest !== undefined && write.digest !== preview.digest) {
      const message = "This would no longer do what its preview showed. Look at the new preview.";
      throw new Refusal("stale-preview", message, {}, { preview });
    }
    if (write.dryRun) return batch.replyWith(preview, plan.state);
    // With a key, even nothing is stored: a retry must not find something to do.
    const isIdle = batch.intent.length === 0 && !write.idempotency;
    if (stored && isIdle) return batch.replyWith(preview, stored);

    write.onStage?.("saving");
    const { revision } = plan.state.cluster;
    const reply = batch.replyWith({ ...preview, revision }, plan.state);
    const audit: AuditEntry = {
      revision,
      at: now,
      actor: actorOf(caller),
      summary: batch.summary,
      ...(write.reason && { reason: write.reason }),
      waits: await breathing(waitsEndedBy(plan, now)),
      detail: auditDetail(plan, batch.inputs, edits),
    };
    const receipt = write.idempotency && { ...write.idempotency, reply: JSON.stringify(reply) };
    const rest = {
      audit: batch.isRoutine ? undefined : audit,
      receipt,
      seeds: write.seeds,
      request: write.request,
    };
    return (await (stored ? this.commit(plan, rest) : this.create(plan, rest))) ? reply : LOST_RACE;
  }

  /** One at a time, or many at once could each be the last that the limit allows. */
  private create(plan: Plan, rest: Omit<Commit, "changes">): Promise<boolean> {
    return this.turns.take(CREATIONS, async () => {
      await this.requireRoomForCluster();
      return this.commit(plan, rest);
    });
  }

  private async requireRoomForCluster(): Promise<void> {
    requireAtMost((await this.store.versions()).length + 1, LIMITS.clusters, "clusters");
  }

  private async commit(plan: Plan, rest: Omit<Commit, "changes">): Promise<boolean> {
    const outcome = await this.cache.commit({ changes: plan.changes, ...rest }, plan.state);
    if (outcome === "conflict") return false;
    if (!rest.audit) return true;
    const { id: cluster, revision } = plan.state.cluster;
    const { actor, summary, detail } = rest.audit;
    log.info({ cluster, revision, actor, summary, ...detail.tasks }, "committed");
    return true;
  }

  private async receiptFor<Reply>(write: Write<Reply>): Promise<Receipt | undefined> {
    if (!write.idempotency) return undefined;
    const receipt = await this.store.receipt(write.cluster, write.idempotency.key);
    if (!receipt || receipt.fingerprint === write.idempotency.fingerprint) return receipt;
    throw new Refusal("key-reused", "This Idempotency-Key was used for a different request.");
  }

  private async blankCluster<Reply>(write: Write<Reply>, caller: Caller): Promise<ClusterState> {
    const { cluster: id, createAs: name } = write;
    if (name === undefined) throw noSuchCluster(id);
    requireAdmin(caller);
    if (write.seeds && (await this.store.isSeeded())) {
      throw new Refusal("already-exists", "The database has had its first cluster.");
    }
    await this.requireRoomForCluster();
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
      waits: await breathing(waitsEndedBy(plan, at)),
      detail: auditDetail(plan, [], edits),
    };
    return (await this.commit(plan, { audit })) ? plan.state : LOST_RACE;
  }
}

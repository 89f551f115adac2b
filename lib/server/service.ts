import { type Access, accessTo, type Need, requireNeed, TRUSTED } from "@/lib/access/access";
import type { ClusterState } from "@/lib/engine/state";
import { clusterIdField } from "@/lib/model/fields";
import type { Caller } from "@/lib/model/grants";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import type { Sight } from "@/lib/model/sight";
import type { Steps } from "@/lib/model/steps";
import type { Store } from "@/lib/store/store";
import { seenBy } from "@/lib/views/seen";
import { breathing } from "./breathe";
import type { SignIn } from "./config.js";
import { Identity } from "./identity/identity";
import { requireMemory } from "./memory";
import { Notices } from "./notices";
import { StateCache } from "./state-cache";
import { timeLimited } from "./time-limit";
import { Turns } from "./turns";
import { noSuchCluster, type Write, WritePath } from "./write-path";

/** Everything that routes and pages can do with the clusters of one store, as far as its caller may. */
export class Service {
  readonly cache: StateCache;
  readonly identity: Identity;
  readonly notices: Notices;
  /** The server's own work is trusted. A request works on a copy, made by `as`. */
  readonly caller: Caller = TRUSTED;
  private readonly writes: WritePath;
  private readonly questions = new Turns();

  constructor(
    readonly store: Store,
    readonly now: () => number = Date.now,
    signIn?: SignIn,
  ) {
    this.identity = new Identity(signIn, store.directory, now);
    this.notices = new Notices(store.directory);
    this.cache = new StateCache(store);
    this.writes = new WritePath(store, this.cache, now);
  }

  as(caller: Caller): Service {
    return Object.create(this, { caller: { value: caller } }) as Service;
  }

  /** Refuses alike whether or not the cluster exists. */
  require(id: string, need: Need): Access {
    return requireNeed(accessTo(this.caller, id), need);
  }

  /** As the caller may see it. One that they have no grant on is not found. */
  async find(id: string): Promise<ClusterState | undefined> {
    const { sight } = accessTo(this.caller, id);
    const stored =
      sight.length > 0 && clusterIdField.safeParse(id).success
        ? await this.cache.current(id)
        : undefined;
    const state = stored && (await this.lapsedIfPossible(stored));
    return state && seenBy(state, sight);
  }

  async get(id: string, need: Need = "read"): Promise<ClusterState> {
    this.require(id, need);
    const state = await this.find(id);
    if (!state) throw noSuchCluster(id);
    return state;
  }

  write<Reply>(write: Write<Reply>): Promise<Reply> {
    return this.writes.write(timeLimited(write), this.caller);
  }

  /** Resolves to the cluster as it was. */
  delete(id: string): Promise<ClusterState> {
    return this.writes.delete(id, this.caller);
  }

  /** Work on forks of a cluster. It takes turns, as each holds whole plans, and ends if its caller goes. */
  ask<Answer>(
    id: string,
    signal: AbortSignal | undefined,
    work: (state: ClusterState, now: number) => Steps<Answer>,
  ): Promise<Answer> {
    return this.questions.take(id, async () =>
      breathing(work(await this.get(id), this.now()), () => {
        if (signal?.aborted) throw new Refusal("invalid", "The caller has gone.");
        requireMemory();
      }),
    );
  }

  /** Also what lapses expiries, and what tells this process of other servers' edits. */
  async all(): Promise<ClusterState[]> {
    const sightOf = ({ cluster }: ClusterState): Sight => accessTo(this.caller, cluster.id).sight;
    const states = (await this.cache.all()).filter((state) => sightOf(state).length > 0);
    const lapsed = await Promise.all(states.map((state) => this.lapsedIfPossible(state)));
    return lapsed.flatMap((state) => (state ? [seenBy(state, sightOf(state))] : []));
  }

  /** A database that takes no writes, as on a full disk, can still be read. */
  private async lapsedIfPossible(state: ClusterState): Promise<ClusterState | undefined> {
    try {
      return await this.writes.lapsed(state);
    } catch (error) {
      if (isRefusal(error)) return state;
      throw error;
    }
  }
}

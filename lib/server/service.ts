import type { ClusterState } from "@/lib/engine/state";
import { clusterIdField } from "@/lib/model/fields";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import type { Store } from "@/lib/store/store";
import { breathing } from "./breathe";
import { requireMemory } from "./memory";
import { StateCache } from "./state-cache";
import { Turns } from "./turns";
import { noSuchCluster, WritePath } from "./write-path";

/** Everything that routes and pages can do with the clusters of one store. */
export class Service {
  readonly cache: StateCache;
  readonly writes: WritePath;
  private readonly questions = new Turns();

  constructor(
    readonly store: Store,
    readonly now: () => number = Date.now,
  ) {
    this.cache = new StateCache(store);
    this.writes = new WritePath(store, this.cache, now);
  }

  async find(id: string): Promise<ClusterState | undefined> {
    const state = clusterIdField.safeParse(id).success ? await this.cache.current(id) : undefined;
    return state && this.lapsedIfPossible(state);
  }

  async get(id: string): Promise<ClusterState> {
    const state = await this.find(id);
    if (!state) throw noSuchCluster(id);
    return state;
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
    const states = await this.cache.all();
    const lapsed = await Promise.all(states.map((state) => this.lapsedIfPossible(state)));
    return lapsed.filter((state) => state !== undefined);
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

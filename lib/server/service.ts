import type { ClusterState } from "@/lib/engine/state";
import { clusterIdField } from "@/lib/model/fields";
import { isRefusal } from "@/lib/model/refusal";
import type { Store } from "@/lib/store/store";
import { StateCache } from "./state-cache";
import { noSuchCluster, WritePath } from "./write-path";

/** Everything that routes and pages can do with the clusters of one store. */
export class Service {
  readonly cache: StateCache;
  readonly writes: WritePath;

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

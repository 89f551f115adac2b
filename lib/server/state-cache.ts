import { EventEmitter } from "node:events";
import { applyChanges, restoreState } from "@/lib/engine/records";
import type { ClusterState } from "@/lib/engine/state";
import type { Commit, Store, Version } from "@/lib/store/store";
import { breathing } from "./breathe";

/** The new revision, or undefined when the cluster has been deleted. */
export type RevisionListener = (revision: number | undefined) => void;

function covers(state: ClusterState, version: Version): boolean {
  const { incarnation, revision } = state.cluster;
  return incarnation === version.incarnation && revision >= version.revision;
}

/**
 * This process's copy of each cluster. Every read first asks the store for the revision, so it sees
 * whatever any server has acknowledged, and a state enters the cache only once it is stored.
 */
export class StateCache {
  private readonly states = new Map<string, ClusterState>();
  /** By cluster, a commit or a catch-up that may be about to bring the cache up to date. */
  private readonly underway = new Map<string, Promise<unknown>>();
  private readonly revisions = new EventEmitter().setMaxListeners(0);

  constructor(private readonly store: Store) {}

  async current(id: string): Promise<ClusterState | undefined> {
    const known = this.states.get(id);
    const version = await this.store.versionOf(id);
    if (version) return this.atLeast(version);
    this.forgetIfStill(id, known);
    return undefined;
  }

  async all(): Promise<ClusterState[]> {
    const known = new Map(this.states);
    const versions = await this.store.versions();
    const states: ClusterState[] = [];
    for (const version of versions) {
      known.delete(version.id);
      const state = await this.atLeast(version);
      if (state) states.push(state);
    }
    known.forEach((state, id) => this.forgetIfStill(id, state));
    return states;
  }

  /** Stores the commit and, if that succeeds, publishes the state that it makes. */
  commit(commit: Commit, state: ClusterState): Promise<"committed" | "conflict"> {
    return this.track(state.cluster.id, async () => {
      const outcome = await this.store.commit(commit);
      if (outcome === "committed") this.publish(state);
      return outcome;
    });
  }

  async delete(id: string): Promise<boolean> {
    const deleted = await this.store.deleteCluster(id);
    this.forgetIfStill(id, this.states.get(id));
    return deleted;
  }

  /** Returns the way to stop listening. */
  listen(id: string, listener: RevisionListener): () => void {
    // Prefixed, since an emitter gives the event "error" a meaning of its own.
    this.revisions.on(`cluster:${id}`, listener);
    return () => this.revisions.off(`cluster:${id}`, listener);
  }

  private async atLeast(version: Version): Promise<ClusterState | undefined> {
    for (;;) {
      const state = this.states.get(version.id);
      if (state && covers(state, version)) return state;
      const underway = this.underway.get(version.id);
      if (!underway) return this.track(version.id, () => this.catchUp(version.id));
      await Promise.allSettled([underway]);
    }
  }

  private async catchUp(id: string): Promise<ClusterState | undefined> {
    const known = this.states.get(id);
    const state = (known && (await this.followLog(known))) ?? (await this.load(id));
    if (state) this.publish(state);
    return state;
  }

  private async followLog(known: ClusterState): Promise<ClusterState | undefined> {
    const missed = await this.store.changesSince(known.cluster);
    if (!missed) return undefined;
    let state = known;
    for (const changes of missed) state = await breathing(applyChanges(state, changes));
    return state;
  }

  private async load(id: string): Promise<ClusterState | undefined> {
    const records = await this.store.load(id);
    return records && breathing(restoreState(records));
  }

  private track<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const tracked = work().finally(() => {
      if (this.underway.get(id) === tracked) this.underway.delete(id);
    });
    this.underway.set(id, tracked);
    return tracked;
  }

  private publish(state: ClusterState): void {
    const { id, incarnation, revision } = state.cluster;
    const known = this.states.get(id);
    if (known && covers(known, state.cluster)) return;
    // Deleted and made again elsewhere, it may well be at a revision that listeners have seen.
    if (known?.cluster.incarnation !== incarnation) this.forgetIfStill(id, known);
    this.states.set(id, state);
    this.revisions.emit(`cluster:${id}`, revision);
  }

  /** The cluster may have been created since the store was asked about it. */
  private forgetIfStill(id: string, state: ClusterState | undefined): void {
    if (!state || this.states.get(id) !== state) return;
    this.states.delete(id);
    this.revisions.emit(`cluster:${id}`, undefined);
  }
}

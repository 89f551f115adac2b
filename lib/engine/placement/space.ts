import { ROOT_ROLE } from "@/lib/model/role-path";
import type { Charge } from "../charges";
import { clusterCapacity } from "../read";
import type { ClusterState } from "../state";

/** One amount for each resource of a `Space`. */
export type Vector = readonly number[];

/** The cluster's resources, numbered so that a pass of placement can work in arrays. */
export class Space {
  readonly resources: readonly string[];
  /** What shares and proportions are fractions of. Infinity where there is none, or no end of it. */
  readonly totals: Vector;
  /** Equal for spaces that number the same resources. */
  readonly key: string;
  private readonly zeros: readonly number[];

  constructor(state: ClusterState) {
    const resources = [...state.room.keys()];
    state.roles.get(ROOT_ROLE)?.accounts.forEach((_, resource) => {
      if (!state.room.has(resource)) resources.push(resource);
    });
    this.resources = resources.sort();
    this.totals = this.resources.map((resource) => clusterCapacity(state, resource) || Infinity);
    this.key = this.resources.join();
    // Made from fractions, so that every vector is an array of one kind, and fast to read.
    this.zeros = this.totals.map(() => 0.5).fill(0);
  }

  blank(): number[] {
    return this.zeros.slice();
  }

  requestsIn(charges: readonly Charge[]): Vector {
    const requests = this.blank();
    for (const { resource, request } of charges) {
      if (request > 0) requests[this.resources.indexOf(resource)] = request;
    }
    return requests;
  }
}

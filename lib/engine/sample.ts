import { toPublic } from "@/lib/model/amounts";
import { rounded, type Tally, type Usage } from "@/lib/model/history";
import { parentOf, ROOT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import { isAtLimit } from "./headroom";
import { queuesOf } from "./queues";
import { clusterCapacity, resourceNames, roleAccount } from "./read";
import type { ClusterState } from "./state";

/** By role, what it would add to history if the state held for so many minutes. */
export function* sampleOf(state: ClusterState, minutes: number): Steps<Map<string, Tally>> {
  const [queues, resources] = [yield* queuesOf(state), resourceNames(state)];
  const tallies = new Map<string, Tally>();
  const paths = new Set([ROOT_ROLE, ...state.roles.values().map(({ path }) => path)]);
  const idleBelow = new Map(resources.map((name) => [name, new Map<string, number>()]));
  // A child's path is longer than its parent's, so children come first.
  yield* pace(
    [...paths].sort((one, two) => two.length - one.length),
    (path) => {
      const [role, isRoot] = [state.roles.get(path), path === ROOT_ROLE];
      const use: Record<string, Usage> = {};
      let atLimit = false;
      for (const name of resources) {
        const { requested, waiting, guarantee, ...account } = roleAccount(role, name);
        const limit = isRoot ? clusterCapacity(state, name) : account.limit;
        const below = idleBelow.get(name) as Map<string, number>;
        const idle = Math.max(guarantee - requested, below.get(path) ?? 0);
        if (idle > 0 && !isRoot) below.set(parentOf(path), (below.get(parentOf(path)) ?? 0) + idle);
        if (requested + waiting + guarantee + idle === 0 && limit === Infinity) continue;
        const amount = (stored: number, times: number = 1): number =>
          rounded(toPublic(name, stored) * times);
        use[name] = [
          amount(requested, minutes),
          amount(requested),
          amount(idle, minutes),
          amount(guarantee),
          limit < Infinity ? amount(limit) : null,
        ];
        atLimit ||=
          requested + waiting > 0 &&
          isAtLimit(state, path, name, queues.get(path)?.largest[name] ?? 0);
      }
      tallies.set(path, {
        use,
        minutes: isRoot ? minutes : undefined,
        minutesAtLimit: atLimit ? minutes : undefined,
        peakPending: role?.pending || undefined,
      });
    },
  );
  return tallies;
}

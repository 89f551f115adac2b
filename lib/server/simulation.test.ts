/** For a long run, set APPORTION_SIMULATION_STEPS, and TMPDIR to a folder in memory. */
import { expect, test } from "vitest";
import type { Store } from "@/lib/store/store";
import { scratchLocation } from "@/lib/store/testing/scratch";
import { simulate } from "./testing/simulation";

const seed = Number(process.env.APPORTION_SIMULATION_SEED || 1);
const steps = Number(process.env.APPORTION_SIMULATION_STEPS || 2_000);

test(
  "two servers tell their callers what the naive model does, through failures and restarts",
  { timeout: 60_000 + steps * 100 },
  async () => {
    const taken = await simulate({ location: await scratchLocation(), seed, steps });
    expect(Object.values(taken).reduce((sum, count) => sum + count)).toBe(steps);
  },
);

const BUGS: Record<string, (store: Store) => Partial<Store>> = {
  "acknowledges a write that it never stored": (store) => ({
    commit: async (commit) => (commit.audit.revision === 20 ? "committed" : store.commit(commit)),
  }),
  "stores a batch without its removed tasks": (store) => ({
    commit: ({ changes, ...rest }) =>
      store.commit({ ...rest, changes: { ...changes, tasks: { ...changes.tasks, remove: [] } } }),
  }),
  "forgets idempotency keys": (store) => ({
    commit: (commit) => store.commit({ ...commit, receipt: undefined }),
  }),
  "takes a lost race for a commit": (store) => ({
    commit: (commit) => store.commit(commit).then(() => "committed"),
  }),
};

test.for(Object.entries(BUGS))(
  "it catches, and gives the seed of, a store that %s",
  async ([, bug]) => {
    const tamper = (store: Store) => ({ ...store, ...bug(store) });
    const run = simulate({ location: await scratchLocation(), seed: 1, steps: 2_000, tamper });
    await expect(run).rejects.toThrow(/failed at step \d+ of APPORTION_SIMULATION_SEED=\d+/);
  },
);

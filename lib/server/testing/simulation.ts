import { type Location, openStore } from "@/lib/store/open";
import type { Store } from "@/lib/store/store";
import { log } from "../log";
import { type Action, Episode, type Stores } from "./episode";
import { unreliable } from "./unreliable-store";

// A line for each commit would bury the test report.
log.level = "warn";

const EPISODE_STEPS = 250;

export interface Simulation {
  readonly location: Location;
  readonly seed: number;
  readonly steps: number;
  /** Stands between the servers and the database, to plant a bug. */
  readonly tamper?: (store: Store) => Store;
}

/** Runs episodes with the seeds from `seed` upwards. Resolves to how often each action was taken. */
export async function simulate({ location, seed, steps, tamper = (store) => store }: Simulation) {
  const connect = async () => unreliable(tamper(await openStore(location)));
  const stores: Stores = {
    open: [await connect(), await connect()],
    async reopen(side) {
      await stores.open[side].close();
      stores.open[side] = await connect();
    },
  };
  const taken: Partial<Record<Action, number>> = {};
  let [episodeSeed, step] = [seed, 0];
  try {
    for (let left = steps; left > 0; left -= EPISODE_STEPS, episodeSeed++) {
      const episode = new Episode(stores, episodeSeed);
      await episode.begin();
      for (step = 1; step <= Math.min(left, EPISODE_STEPS); step++) {
        const action = await episode.step();
        taken[action] = (taken[action] ?? 0) + 1;
      }
      await episode.end();
    }
    return taken;
  } catch (cause) {
    const replay = `APPORTION_SIMULATION_SEED=${episodeSeed} APPORTION_SIMULATION_STEPS=${EPISODE_STEPS}`;
    throw new Error(`The simulation failed at step ${step} of ${replay}`, { cause });
  } finally {
    await Promise.all(stores.open.map((store) => store.close()));
  }
}

import { expect, test } from "vitest";
import { killRepeatedly } from "./testing/kills";
import { scratchFolder } from "./testing/scratch";

const kills = Number(process.env.APPORTION_KILLS || 20);
const seed = Number(process.env.APPORTION_KILL_SEED || 1);
const minutes = Number(process.env.APPORTION_KILL_MINUTES || Math.max(10, kills / 4));

test(
  `${kills} kills lose no acknowledged write, and leave none half stored`,
  { timeout: (minutes + 5) * 60_000 },
  async () => {
    const env = { APPORTION_DATA_DIR: scratchFolder() };
    const tally = await killRepeatedly({ env, kills, seed, minutes });
    expect(tally.kills, "the kills that there was time for").toBe(kills);
  },
);

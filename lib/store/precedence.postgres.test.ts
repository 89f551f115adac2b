import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { cluster, commitOf } from "./testing/records";
import { gate, scratchLocation, scratchPostgres, scratchStore } from "./testing/scratch";

async function twoServers() {
  const location = await scratchLocation();
  const [one, other] = [await scratchStore(location), await scratchStore(location)];
  await one.commit(commitOf(cluster(1)));
  return { one, other };
}

test("precedence keeps other servers from one cluster, until its work ends or fails", async () => {
  const { one, other } = await twoServers();
  const work = one.withPrecedence("main", async () => {
    expect(await other.commit(commitOf(cluster(2)))).toBe("conflict");
    expect(await other.commit(commitOf(cluster(1, { id: "apart" })))).toBe("committed");
    expect(await one.commit(commitOf(cluster(2)))).toBe("committed");
    throw new Error("the work's own failure");
  });
  await expect(work).rejects.toThrow(/^the work's own failure$/);
  expect(await other.commit(commitOf(cluster(3)))).toBe("committed");
});

test(
  "a second server waits its turn, for longer than a silent connection lasts",
  { timeout: 90_000 },
  async () => {
    const { one, other } = await twoServers();
    const taken = gate();
    const first = one.withPrecedence("main", async () => {
      taken.open();
      await sleep(32_000);
      await one.commit(commitOf(cluster(2)));
    });
    await taken.opened;
    const seen = await other.withPrecedence("main", () => other.versionOf("main"));
    await first;
    expect(seen?.revision).toBe(2);
  },
);

test("work that outlives its lock keeps its own result", async () => {
  const { one, other } = await twoServers();
  const outcome = await one.withPrecedence("main", async () => {
    const committed = await one.commit(commitOf(cluster(2)));
    await (await scratchPostgres()).restart({ crash: true });
    return committed;
  });
  expect(outcome).toBe("committed");
  expect(await other.commit(commitOf(cluster(3)))).toBe("committed");
});

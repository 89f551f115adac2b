import { expect, test } from "vitest";
import { busyServer } from "./testing/backups";
import { inOrder } from "./testing/records";
import { scratchLocation, scratchStore } from "./testing/scratch";

test.each([
  ["sqlite", "postgresql"],
  ["postgresql", "sqlite"],
])("a backup carries %s to %s", async (from, to) => {
  const source = await busyServer(await scratchLocation(from));
  const target = await scratchStore(await scratchLocation(to));
  await target.restore(source.backup());
  for (const id of ["main", "large"]) {
    const original = inOrder(await source.load(id));
    const cluster = { ...original?.cluster, incarnation: expect.any(String) };
    expect(inOrder(await target.load(id))).toEqual({ ...original, cluster });
    expect(await target.audit(id, { limit: 5 })).toEqual(await source.audit(id, { limit: 5 }));
  }
  expect(await target.receipt("main", "key")).toMatchObject({ fingerprint: "abc" });
  expect(await target.isSeeded()).toBe(true);
});

import { expect, test } from "vitest";
import { cluster, commitOf, everyKindOfRecord } from "./testing/records";
import { scratchLocation, scratchStore } from "./testing/scratch";

const draft = (version: number, name = "Draft") => ({
  id: "d",
  name,
  version,
  steps: [],
  updatedAt: 1,
});

test("a draft needs its cluster, and of two saves on one version only one is kept", async () => {
  const store = await scratchStore(await scratchLocation());
  expect(await store.saveDraft("main", draft(1))).toBe(false);
  await store.commit(commitOf(cluster(1), everyKindOfRecord()));
  expect(await store.saveDraft("main", draft(1))).toBe(true);
  const names = ["One", "Two"];
  const saved = await Promise.all(names.map((name) => store.saveDraft("main", draft(2, name))));
  expect(await store.drafts("main", "d")).toEqual(
    names.filter((_, at) => saved[at]).map((name) => draft(2, name)),
  );
  expect([await store.deleteDraft("main", "d"), await store.deleteDraft("main", "d")]).toEqual([
    true,
    false,
  ]);
});

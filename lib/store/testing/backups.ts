import type { Location } from "../open";
import type { Backups } from "../store";
import { cluster, commitOf, everyKindOfRecord, importOf } from "./records";
import { scratchStore } from "./scratch";

/** A store with rows in every table, and more than one chunk of tasks. */
export async function busyServer(location: Location) {
  const store = await scratchStore(location);
  const receipt = { key: "key", fingerprint: "abc", reply: "{}" };
  await store.commit(commitOf(cluster(1), everyKindOfRecord(), { receipt, seeds: true }));
  await store.commit(commitOf(cluster(1, { id: "large" }), importOf(100)));
  await store.saveDraft("large", { id: "d", name: "Draft", version: 1, steps: [], updatedAt: 0 });
  return store;
}

export async function backupOf(store: Backups) {
  let text = "";
  for await (const line of store.backup()) text += line;
  return text;
}

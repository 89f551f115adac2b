import type { QuotaRequest } from "@/lib/model/quota-requests";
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
  await store.addHistory(cluster(1), {
    since: undefined,
    mark: { minute: 1, revision: 1 },
    rows: [],
  });
  await store.saveQuotaRequest("large", {
    id: "q",
    version: 1,
    role: "a",
    status: "open",
    at: 0,
  } as QuotaRequest);
  const holder = { kind: "person", id: "p", admin: true, grants: [] } as const;
  await store.directory.putPerson(
    { holder, name: "Admin", email: "admin@example.com", passwordHash: "hash" },
    0,
  );
  const signIn = (await store.directory.signInAdapter())({});
  const [expiresAt, createdAt, updatedAt] = [new Date(1), new Date(0), new Date(0)];
  await signIn.create({
    model: "session",
    data: { userId: "p", token: "t", expiresAt, createdAt, updatedAt },
  });
  await signIn.create({
    model: "verification",
    data: { identifier: "i", value: "v", expiresAt, createdAt, updatedAt },
  });
  return store;
}

export async function backupOf(store: Backups) {
  let text = "";
  for await (const line of store.backup()) text += line;
  return text;
}

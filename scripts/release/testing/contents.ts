import { createReadStream } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import type { Store } from "@/lib/store/store";
import { scratchLocation, scratchStore } from "@/lib/store/testing/scratch";
import { FILES, readJson } from "../folder";
import { ask, serveFrom } from "../in-process";
import type { Contents } from "../sample";

/** Serves the store at the time of the folder's statement, and gives that statement's exchanges. */
export function serveAsOf(folder: string, store: Store) {
  const { at, exchanges } = readJson<Contents>(folder, FILES.contents);
  vi.setSystemTime(at);
  onTestFinished(() => void vi.useRealTimers());
  serveFrom(store, Date.now);
  return exchanges;
}

/** A later version may add fields to a reply, but no list may gain or lose an item. */
export async function expectWhole(folder: string, store: Store) {
  for (const { call, body, headers, reply } of serveAsOf(folder, store))
    expect(await ask(call, body, headers), call).toMatchObject(reply);
  expect(await store.isSeeded()).toBe(true);

  const commands = [{ type: "finishTask", workload: "builds", index: 40 }];
  await ask("POST /clusters/managed/changes", { commands });
  // What is written now must take the place of the old rows, and not lie beside them.
  const edited = await ask("GET /clusters/managed/export");
  serveFrom(store, Date.now);
  expect(await ask("GET /clusters/managed/export")).toEqual(edited);
}

export async function expectToRestore(folder: string, dialect: string) {
  const store = await scratchStore(await scratchLocation(dialect));
  await store.restore(createReadStream(path.join(folder, FILES.backup)));
  await expectWhole(folder, store);
}

import { START } from "@/lib/engine/testing/cluster";
import type { CommandInput } from "@/lib/model/commands";
import type { Level } from "@/lib/model/grants";
import type { CsvKind } from "@/lib/model/imports";
import type { Location } from "@/lib/store/open";
import { scratchLocation, scratchStore } from "@/lib/store/testing/scratch";
import { applyChanges, createCluster, type WriteOptions } from "../changes";
import { importFiles } from "../imports";
import { log } from "../log";
import { Service } from "../service";
import { unreliable } from "./unreliable-store";

// A line for each commit would bury the test report.
log.level = "warn";

type Options = WriteOptions & { digest?: string; reason?: string };

/** A server on a real database. Its shortcuts work on the cluster "main". */
export async function startService(location?: Location, clock = { now: START }) {
  const place = location ?? (await scratchLocation());
  const store = unreliable(await scratchStore(place));
  const service = new Service(store, () => clock.now);
  return {
    service,
    store,
    clock,
    /** The same server, for a token with these grants on "main": a level, and perhaps a role. */
    as: (...grants: [Level, string?][]) => {
      const own = service.as({
        kind: "token",
        id: grants.join(),
        name: "t",
        admin: false,
        grants: grants.map(([level, role]) => ({ cluster: "main", level, role })),
      });
      const change = (commands: unknown[], options?: WriteOptions) =>
        applyChanges(own, "main", { commands }, options);
      return { service: own, change, state: () => own.get("main") };
    },
    /** Another server on the same database and clock, with nothing in its memory. */
    another: () => startService(place, clock),
    state: (id = "main") => service.get(id),
    audit: (id = "main") => store.audit(id, { limit: 1_000 }),
    change: (commands: unknown[], { digest, reason, ...options }: Options = {}) =>
      applyChanges(service, "main", { commands, digest, reason }, options),
    upload: (
      id: string,
      texts: Partial<Record<CsvKind | "file", string>>,
      options: Record<string, string> = {},
      writeOptions: WriteOptions = {},
    ) => {
      const files = Object.entries(texts).map(([field, text]) => ({
        name: field,
        bytes: Buffer.from(text),
        kind: field === "file" ? undefined : (field as CsvKind),
      }));
      return importFiles(service, id, { ...writeOptions, files, options });
    },
  };
}

/** A server whose cluster "main" has taken these commands, and so is at revision 2. */
export async function serviceWith(...commands: CommandInput[]) {
  const server = await startService();
  await createCluster(server.service, { id: "main" });
  await server.change(commands);
  return server;
}

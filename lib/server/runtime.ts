/** The one service of this process. It lives on `globalThis`, since Next evaluates a module several times. */
import envPaths from "env-paths";
import { isRefusal } from "@/lib/model/refusal";
import { type Location, openStore } from "@/lib/store/open";
import { createCluster } from "./changes";
import { type Config, readConfig } from "./config.js";
import { DEMO, demoCommands } from "./demo";
import { BodyBudget } from "./http/bodies";
import { RateLimit } from "./http/rate-limit";
import { log, logConsoleComplaints } from "./log";
import { Service } from "./service";
import { stopOnSignals } from "./stopping";

/** How soon an expiry fires unasked, and an open page hears of another server's edit. */
const TICK_MS = 500;

interface Runtime {
  service: Promise<Service> | undefined;
  readonly rateLimit: RateLimit;
  readonly bodies: BodyBudget;
  /** The way to end each open event stream. */
  readonly streams: Set<() => void>;
}

const holder = globalThis as { apportionRuntime?: Runtime };

export function runtime(): Runtime {
  return (holder.apportionRuntime ??= {
    service: undefined,
    rateLimit: new RateLimit(),
    bodies: new BodyBudget(),
    streams: new Set(),
  });
}

export function storeLocation({ databaseUrl, dataDir }: Config): Location {
  if (databaseUrl) return { databaseUrl };
  return { dataDir: dataDir ?? envPaths("apportion", { suffix: "" }).data };
}

/** Gives a new database its demo. */
export async function seed(service: Service): Promise<void> {
  if (await service.store.isSeeded()) return;
  await createCluster(service, DEMO, demoCommands(service.now())).catch((error: unknown) => {
    // Another server, started at the same moment, was first.
    if (!isRefusal(error) || error.code !== "already-exists") throw error;
  });
}

function keepTicking(service: Service, wasFailing: boolean = false): void {
  const tick = async (): Promise<void> => {
    const failure = await service.all().then(
      () => undefined,
      (error: unknown) => error,
    );
    if (failure && !wasFailing) log.error({ err: failure }, "cannot read the clusters");
    if (!failure && wasFailing) log.info("can read the clusters again");
    keepTicking(service, failure !== undefined);
  };
  setTimeout(() => void tick(), TICK_MS).unref();
}

async function start(): Promise<Service> {
  const location = storeLocation(readConfig(process.env));
  const service = new Service(await openStore(location));
  await seed(service).catch(async (error: unknown) => {
    await service.store.close();
    throw error;
  });
  log.info("dataDir" in location ? location : { database: "postgresql" }, "database ready");
  keepTicking(service);
  return service;
}

export function getService(): Promise<Service> {
  const shared = runtime();
  shared.service ??= start().catch((error: unknown) => {
    shared.service = undefined;
    throw error;
  });
  return shared.service;
}

/** Called once, before the server takes requests. A server that cannot start says why and exits. */
export async function startRuntime(): Promise<void> {
  try {
    await getService();
  } catch (error) {
    log.fatal(error instanceof Error ? error.message : String(error));
    process.exit(1);
  }
  if (process.env.NODE_ENV === "production") logConsoleComplaints();
  stopOnSignals(runtime().streams);
}

/** The one service of this process. It lives on `globalThis`, since Next evaluates a module several times. */
import envPaths from "env-paths";
import { isRefusal } from "@/lib/model/refusal";
import { type Location, openStore } from "@/lib/store/open";
import { type Config, readConfig } from "./config.js";
import { DEMO } from "./demo";
import { advanceDemo, createDemo } from "./demo-controls";
import { seedHistory } from "./demo-history";
import { BodyBudget } from "./http/bodies";
import { RateLimits } from "./http/rate-limit";
import { SAFE_TOKEN_LENGTH } from "./identity/tokens";
import { log, logConsoleComplaints } from "./log";
import { keepSampling } from "./sampler";
import { Service } from "./service";
import { stopOnSignals } from "./stopping";

/** How soon an expiry fires unasked, and an open page hears of another server's edit. */
const TICK_MS = 500;

interface Runtime {
  service: Promise<Service> | undefined;
  readonly rateLimits: RateLimits;
  readonly bodies: BodyBudget;
  /** The way to end each open event stream. */
  readonly streams: Set<() => void>;
}

const holder = globalThis as { apportionRuntime?: Runtime };

export function runtime(): Runtime {
  return (holder.apportionRuntime ??= {
    service: undefined,
    rateLimits: new RateLimits(),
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
  try {
    await createDemo(service);
    await seedHistory(service.store, await service.get(DEMO.id), service.now());
  } catch (error) {
    // Another server, started at the same moment, was first.
    if (!isRefusal(error) || error.code !== "already-exists") throw error;
  }
}

/** Logs only when the chore starts or stops failing. */
function keepDoing(what: string, chore: () => Promise<unknown>, wasFailing: boolean = false): void {
  const tick = async (): Promise<void> => {
    const failure = await chore().then(
      () => undefined,
      (error: unknown) => error,
    );
    if (failure && !wasFailing) log.error({ err: failure }, `cannot ${what}`);
    if (!failure && wasFailing) log.info(`can ${what} again`);
    keepDoing(what, chore, failure !== undefined);
  };
  setTimeout(() => void tick(), TICK_MS).unref();
}

async function playDemo(service: Service): Promise<void> {
  const demo = await service.find(DEMO.id);
  if (demo) await advanceDemo(service, demo);
}

async function start(): Promise<Service> {
  const config = readConfig(process.env);
  const location = storeLocation(config);
  const service = new Service(await openStore(location), Date.now, config.signIn);
  if ((config.signIn?.adminToken.length ?? Infinity) < SAFE_TOKEN_LENGTH) {
    log.warn(
      `APPORTION_ADMIN_TOKEN can be guessed. Give it ${SAFE_TOKEN_LENGTH} random characters or more.`,
    );
  }
  await seed(service).catch(async (error: unknown) => {
    await service.store.close();
    throw error;
  });
  log.info("dataDir" in location ? location : { database: "postgresql" }, "database ready");
  await service.notices.poll();
  keepDoing("read the clusters", () => Promise.all([service.all(), service.notices.poll()]));
  // Apart, since a beat waits its turn behind any long write to the demo.
  keepDoing("play the demo", () => playDemo(service));
  keepSampling(service);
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

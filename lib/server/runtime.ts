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

function keepTicking(service: Service, wasFailing: boolean = false): void {
  const tick = async (): Promise<void> => {
    const clusters = service
      .all()
      .then((all) => Promise.all(all.map((one) => advanceDemo(service, one))));
    const failure = await Promise.all([clusters, service.notices.poll()]).then(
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
  keepTicking(service);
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

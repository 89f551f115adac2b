import { type Command, Option } from "commander";
import { CommandFailure, EXIT } from "./failure";
import { addFlags, type DatabaseFlags, databaseFlags, examples, valueFlag } from "./flags";
import { checkCanListen } from "./listen.js";
import { becomeServer, stopWithParent } from "./serving.js";
import { configFrom, databaseVariables, LOG_LEVELS } from "./settings";

interface ServeFlags extends DatabaseFlags {
  readonly port?: string;
  readonly host?: string;
  readonly logLevel?: string;
}

/** Next's standalone server, from dist/cli, where this module is bundled to. */
const BUILT_SERVER = "../server/server.js";

async function serve(flags: ServeFlags): Promise<void> {
  const { env } = process;
  Object.assign(env, databaseVariables(flags, env), {
    PORT: flags.port ?? env.PORT ?? "",
    APPORTION_HOST: flags.host ?? env.APPORTION_HOST ?? "",
    APPORTION_LOG_LEVEL: flags.logLevel ?? env.APPORTION_LOG_LEVEL ?? "",
  });
  const config = configFrom(env);
  await checkCanListen(config).catch((error: Error) => {
    throw new CommandFailure(EXIT.failed, error.message);
  });
  // npx starts a command through a shell, which passes no signal on.
  if (env.npm_lifecycle_event === "npx") stopWithParent();
  Object.assign(env, {
    HOSTNAME: config.host,
    PORT: String(config.port),
    NEXT_TELEMETRY_DISABLED: "1",
  });
  await becomeServer(new URL(BUILT_SERVER, import.meta.url).href, config);
}

export function addServe(program: Command): void {
  addFlags(program.command("serve"), [
    valueFlag("--port <port>", "the port to listen on (env: PORT, default: 3000)"),
    valueFlag(
      "--host <host>",
      "the address; without APPORTION_ADMIN_TOKEN, loopback only (env: APPORTION_HOST, default: 127.0.0.1)",
    ),
    ...databaseFlags(),
    new Option(
      "--log-level <level>",
      "the least to log (env: APPORTION_LOG_LEVEL, default: info)",
    ).choices(LOG_LEVELS),
  ])
    .summary("run the dashboard and its API")
    .description(
      "Run the dashboard and its API. On SIGINT or SIGTERM it finishes the requests in flight, and exits with 130 or 143.",
    )
    .addHelpText(
      "after",
      examples(
        "apportion serve",
        "apportion serve --port 8080 --data-dir ./data",
        "DATABASE_URL=postgresql://apportion@localhost/apportion apportion serve",
      ),
    )
    .action(serve);
}

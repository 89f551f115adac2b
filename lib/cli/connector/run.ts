import { Inventory } from "@/lib/formats/kubernetes/inventory";
import { apiPath } from "@/lib/model/paths";
import { Client } from "../client";
import type { ConnectFlags } from "../connect";
import { asFailure, CommandFailure, EXIT } from "../failure";
import { note } from "../output";
import { ApiServer } from "./api-server";
import { type Push, runConnector } from "./connector";
import { loadConfig } from "./kubeconfig";
import { StatusError } from "./source";

const PAUSE_MS = 1_000;
const PUSH_TIMEOUT_MS = 120_000;

/** It holds nothing that a stop could lose, so it ends with its process. */
export async function connect(flags: ConnectFlags): Promise<void> {
  const [client, config] = [new Client(flags), loadConfig(flags)];
  const cluster = flags.cluster ?? process.env.APPORTION_CLUSTER;
  if (!cluster) throw new CommandFailure(EXIT.usage, "Name the mirror with --cluster.");
  let { replace } = flags;
  const push: Push = async (file) => {
    const body = new FormData();
    body.set("file", new Blob([JSON.stringify(file)]), "the live cluster");
    if (replace) body.set("replace", "true");
    const reply = await client.send(apiPath(cluster, "imports"), {
      method: "POST",
      body,
      signal: AbortSignal.timeout(PUSH_TIMEOUT_MS),
    });
    await client.json<{ revision: number }>(reply, "revision");
    // Leave to replace is for what was there at the start.
    replace = false;
  };
  const say = (line: string): void => note([`${new Date().toISOString()} ${line}`]);
  say(`Reading ${config.getCurrentCluster()?.server}, for ${cluster} at ${client.server}.`);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(0));
  const around = {
    source: new ApiServer(config),
    inventory: new Inventory(flags.nestUnder),
    say,
    stop: new AbortController().signal,
    pauseMs: PAUSE_MS,
  };
  await runConnector(around, push).catch((error: unknown) => {
    const { lines, exitCode } =
      error instanceof StatusError
        ? new CommandFailure(EXIT.forbidden, error.message)
        : asFailure(error);
    note(lines.map((line) => line.replace("the option replace=true", "--replace")));
    // The other watches would keep it running.
    process.exit(exitCode);
  });
}

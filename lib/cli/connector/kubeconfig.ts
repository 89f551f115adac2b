/**
 * Chooses the cluster that kubectl would. The client's own way takes the current context from the
 * last of several files, refuses a name that two of them share, and ends by trying a port of this machine.
 */
import { statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { KubeConfig } from "@kubernetes/client-node";
import type { ConnectFlags } from "../connect";
import { CommandFailure, EXIT } from "../failure";

function defaultFiles(): string[] {
  const listed = process.env.KUBECONFIG || path.join(homedir(), ".kube", "config");
  return listed
    .split(path.delimiter)
    .filter((file) => file && statSync(file, { throwIfNoEntry: false })?.size);
}

function read(file: string): KubeConfig {
  const config = new KubeConfig();
  try {
    config.loadFromFile(file);
    return config;
  } catch (error) {
    const [reason] = (error as Error).message.split("\n");
    throw new CommandFailure(EXIT.usage, `The kubeconfig ${file} cannot be read: ${reason}`);
  }
}

export function loadConfig({ kubeconfig, context }: ConnectFlags): KubeConfig {
  const files = (kubeconfig ? [kubeconfig] : defaultFiles()).map(read);
  const config = new KubeConfig();
  // The client looks a name up from the front, so the first file to use it wins.
  config.loadFromOptions({
    clusters: files.flatMap(({ clusters }) => clusters),
    users: files.flatMap(({ users }) => users),
    contexts: files.flatMap(({ contexts }) => contexts),
    currentContext: files.find(({ currentContext }) => currentContext)?.currentContext,
  });
  if (files.length === 0 && process.env.KUBERNETES_SERVICE_HOST) config.loadFromCluster();
  if (context) config.setCurrentContext(context);
  if (config.getCurrentCluster()) return config;
  throw new CommandFailure(
    EXIT.usage,
    context
      ? `The kubeconfig has no context ${context}.`
      : "There is no kubeconfig with a current context. Give --kubeconfig or --context.",
  );
}

/** A real API server, through the official client. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import {
  ApiException,
  type ConfigurationOptions,
  CoreV1Api,
  CustomObjectsApi,
  KubeConfig,
  Observable,
  type ObservableMiddleware,
  Watch,
} from "@kubernetes/client-node";
import { ObjectSerializer } from "@kubernetes/client-node/dist/gen/models/ObjectSerializer.js";
import type { Kind } from "@/lib/formats/kubernetes/facts";
import type { ConnectFlags } from "../connect";
import { CommandFailure, EXIT } from "../failure";
import { type ListPage, type Source, StatusError, type WatchEvent } from "./source";

const PAGE_SIZE = 500;
const PAGE_TIMEOUT_MS = 90_000;
/** The server ends a watch after this. One that outlasts it has lost its connection. */
const WATCH_SECONDS = 45;
const WATCH_TIMEOUT_MS = (WATCH_SECONDS + 15) * 1000;

/** Never the client's last resort, which is to try a port of this machine. */
export function loadConfig({ kubeconfig, context }: ConnectFlags): KubeConfig {
  const config = new KubeConfig();
  const hasDefault = process.env.KUBECONFIG || existsSync(path.join(homedir(), ".kube", "config"));
  try {
    if (kubeconfig) config.loadFromFile(kubeconfig);
    else if (hasDefault) config.loadFromDefault();
    else if (process.env.KUBERNETES_SERVICE_HOST) config.loadFromCluster();
  } catch (error) {
    throw new CommandFailure(
      EXIT.usage,
      `The kubeconfig cannot be read: ${(error as Error).message.split("\n")[0]}`,
    );
  }
  if (context) config.setCurrentContext(context);
  if (config.getCurrentCluster()) return config;
  throw new CommandFailure(
    EXIT.usage,
    context
      ? `The kubeconfig has no context ${context}.`
      : "There is no kubeconfig with a current context. Give --kubeconfig or --context.",
  );
}

function withSignal(signal: AbortSignal): ConfigurationOptions<ObservableMiddleware> {
  const pass = <Value>(value: Value): Observable<Value> => new Observable(Promise.resolve(value));
  const pre: ObservableMiddleware["pre"] = (request) => {
    request.setSignal(signal);
    return pass(request);
  };
  return { middlewareMergeStrategy: "append", middleware: [{ pre, post: pass }] };
}

export class ApiServer implements Source {
  private readonly core: CoreV1Api;
  private readonly custom: CustomObjectsApi;

  constructor(private readonly config: KubeConfig) {
    this.core = config.makeApiClient(CoreV1Api);
    this.custom = config.makeApiClient(CustomObjectsApi);
  }

  async page(kind: Kind, token: string | undefined): Promise<ListPage> {
    const { core, custom } = this;
    const asked = { limit: PAGE_SIZE, _continue: token };
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), PAGE_TIMEOUT_MS);
    const options = withSignal(limit.signal);
    const metrics = (plural: string): Promise<unknown> =>
      custom.listClusterCustomObject(
        { group: "metrics.k8s.io", version: "v1beta1", plural, ...asked },
        options,
      );
    const lists: Record<Kind, () => Promise<unknown>> = {
      Node: () => core.listNode(asked, options),
      Namespace: () => core.listNamespace(asked, options),
      Pod: () => core.listPodForAllNamespaces(asked, options),
      ResourceQuota: () => core.listResourceQuotaForAllNamespaces(asked, options),
      LimitRange: () => core.listLimitRangeForAllNamespaces(asked, options),
      NodeMetrics: () => metrics("nodes"),
      PodMetrics: () => metrics("pods"),
    };
    try {
      // The client's models rename fields and make dates, which this undoes.
      return ObjectSerializer.serialize(
        await lists[kind](),
        kind.endsWith("Metrics") ? "any" : `V1${kind}List`,
        "",
      ) as ListPage;
    } catch (error) {
      throw error instanceof ApiException
        ? new StatusError(error.code, `it answered ${error.code}`)
        : error;
    } finally {
      clearTimeout(timer);
    }
  }

  watch(
    kind: Kind,
    from: string,
    onOpen: () => void,
    onEvent: (event: WatchEvent) => void,
  ): Promise<void> {
    return new Promise((resolve, reject) => {
      let [request, isOver]: [AbortController | undefined, boolean] = [undefined, false];
      const end = (error?: unknown): void => {
        if (isOver) return;
        isOver = true;
        clearTimeout(timer);
        request?.abort();
        const status = (error as { statusCode?: number } | undefined)?.statusCode;
        if (error) reject(status ? new StatusError(status, `it answered ${status}`) : error);
        else resolve();
      };
      const timer = setTimeout(() => end(new Error("its watch went silent")), WATCH_TIMEOUT_MS);
      const take = (type: string, object: WatchEvent["object"]): void => {
        // The client would swallow whatever this throws.
        try {
          if (!isOver) onEvent({ type, object });
        } catch (error) {
          end(error);
        }
      };
      const query = {
        resourceVersion: from,
        allowWatchBookmarks: true,
        timeoutSeconds: WATCH_SECONDS,
      };
      new Watch(this.config)
        .watch(`/api/v1/${kind.toLowerCase()}s`, query, take, end)
        .then((opened) => {
          request = opened;
          if (isOver) opened.abort();
          else onOpen();
        }, end);
    });
  }
}

/** A real API server, through the official client. */
import {
  ApiException,
  type ConfigurationOptions,
  CoreV1Api,
  CustomObjectsApi,
  type KubeConfig,
  Observable,
  type ObservableMiddleware,
  Watch,
} from "@kubernetes/client-node";
import { ObjectSerializer } from "@kubernetes/client-node/dist/gen/models/ObjectSerializer.js";
import type { Kind } from "@/lib/formats/kubernetes/facts";
import { type ListPage, type Source, StatusError, type WatchEvent } from "./source";

const PAGE_SIZE = 500;
const PAGE_TIMEOUT_MS = 90_000;
/** The server ends a watch after this. One that outlasts it has lost its connection. */
const WATCH_SECONDS = 45;
const WATCH_TIMEOUT_MS = (WATCH_SECONDS + 15) * 1000;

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

import { type Order, orderOfFiles, orderOfJson, runReplay } from "../replays";
import { runtime } from "../runtime";
import { readJson } from "./input";
import type { ClusterCall } from "./route";
import { withProgress } from "./streams";
import { readImport } from "./uploads";

async function readOrder(request: Request): Promise<Order> {
  if (!/^multipart\//i.test(request.headers.get("content-type") ?? "")) {
    return orderOfJson(await readJson(request));
  }
  const { files, options } = await readImport(request, {});
  return orderOfFiles(files, options);
}

/** A replay ends early if its client goes away, or the server is told to stop. */
export async function answerReplay({ request, params, service }: ClusterCall): Promise<object> {
  service.require(params.cluster, "whole");
  const order = await readOrder(request);
  const state = await service.get(params.cluster);
  return withProgress(request, (sendLine) => {
    const { streams } = runtime();
    const stopping = new AbortController();
    const stop = (): void => stopping.abort();
    streams.add(stop);
    request.signal.addEventListener("abort", stop);
    if (request.signal.aborted) stop();
    return runReplay(state, order, service.now(), {
      signal: stopping.signal,
      onProgress: (progress) => sendLine({ progress }),
    }).finally(() => streams.delete(stop));
  });
}

import { PROGRESS_TYPE } from "@/lib/model/progress";
import { type Following, type Order, orderOfFiles, orderOfJson, runReplay } from "../replays";
import { runtime } from "../runtime";
import { readImport, readJson, requireNoQuery } from "./input";
import type { ClusterCall } from "./route";
import { lineStream } from "./streams";

async function readOrder(request: Request): Promise<Order> {
  if (!/^multipart\//i.test(request.headers.get("content-type") ?? "")) {
    return orderOfJson(await readJson(request));
  }
  const { files, options } = await readImport(request, {});
  return orderOfFiles(files, options);
}

/** A replay ends early if its client goes away, or the server is told to stop. */
export async function answerReplay({
  request,
  params,
  query,
  service,
}: ClusterCall): Promise<object> {
  requireNoQuery(query);
  service.require(params.cluster, "whole");
  const order = await readOrder(request);
  const state = await service.get(params.cluster);
  const run = (onProgress?: Following["onProgress"]): Promise<object> => {
    const { streams } = runtime();
    const stopping = new AbortController();
    const stop = (): void => stopping.abort();
    streams.add(stop);
    request.signal.addEventListener("abort", stop);
    if (request.signal.aborted) stop();
    return runReplay(state, order, service.now(), { signal: stopping.signal, onProgress }).finally(
      () => streams.delete(stop),
    );
  };
  return request.headers.get("accept") === PROGRESS_TYPE
    ? lineStream(request, (sendLine) => run((progress) => sendLine({ progress })))
    : run();
}

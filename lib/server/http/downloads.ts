/** Files that are made as the client reads them, so a large one holds neither the server nor its memory. */
import { recordsOf } from "@/lib/engine/records";
import type { ClusterState } from "@/lib/engine/state";
import { writeExport } from "@/lib/formats/export/write";
import { pause } from "../breathe";

const CHUNK_CHARACTERS = 64 * 1024;

async function* chunksOf(pieces: Iterable<string>): AsyncGenerator<Uint8Array> {
  let chunk = "";
  for (const piece of pieces) {
    if ((chunk += piece).length < CHUNK_CHARACTERS) continue;
    yield Buffer.from(chunk);
    chunk = "";
    await pause();
  }
  yield Buffer.from(chunk);
}

export function streamOf(pieces: Iterable<string>): ReadableStream<Uint8Array> {
  const chunks = chunksOf(pieces);
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}

/** `name` goes into a header, so it must be made of our words and a cluster's id. */
export function download(name: string, type: string, pieces: Iterable<string>): Response {
  const headers = {
    "content-type": `${type}; charset=utf-8`,
    "content-disposition": `attachment; filename="${name}"`,
    "cache-control": "no-store",
  };
  return new Response(streamOf(pieces), { headers });
}

export function exportResponse(state: ClusterState): Response {
  return download(`${state.cluster.id}.json`, "application/json", writeExport(recordsOf(state)));
}

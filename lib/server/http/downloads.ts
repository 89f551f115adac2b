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

/** `name` goes into a header, so it must be made of our words and a cluster's id. */
export function download(name: string, type: string, pieces: Iterable<string>): Response {
  const chunks = chunksOf(pieces);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  const headers = {
    "content-type": `${type}; charset=utf-8`,
    "content-disposition": `attachment; filename="${name}"`,
    "cache-control": "no-store",
  };
  return new Response(body, { headers });
}

export function exportResponse(state: ClusterState): Response {
  return download(`${state.cluster.id}.json`, "application/json", writeExport(recordsOf(state)));
}

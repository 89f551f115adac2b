/** Files that are made as the client reads them, so a large one holds neither the server nor its memory. */
import { recordsOf } from "@/lib/engine/records";
import type { ClusterState } from "@/lib/engine/state";
import { csvTemplate } from "@/lib/formats/csv/templates";
import { writeExport } from "@/lib/formats/export/write";
import { csvLines } from "@/lib/model/csv-writing";
import { CSV_KINDS } from "@/lib/model/imports";
import { Refusal } from "@/lib/model/refusal";
import type { Cell } from "@/lib/views/listing";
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
function download(name: string, type: string, pieces: Iterable<string>): Response {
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

/** What makes Excel read a file as UTF-8. */
const BYTE_ORDER_MARK = "\uFEFF";
const ROWS_AT_ONCE = 200;

function* csvOf(rows: Iterable<Cell[]>): Generator<string> {
  yield BYTE_ORDER_MARK;
  const some: Cell[][] = [];
  for (const row of rows) if (some.push(row) === ROWS_AT_ONCE) yield csvLines(some.splice(0));
  if (some.length > 0) yield csvLines(some);
}

export function csvDownload(name: string, rows: Iterable<Cell[]>): Response {
  return download(`${name}.csv`, "text/csv", csvOf(rows));
}

export function templateResponse(name: string): Response {
  const kind = CSV_KINDS.find((one) => one === name);
  if (!kind) throw new Refusal("not-found", `The templates are ${CSV_KINDS.join(", ")}.`);
  return download(`${kind}.csv`, "text/csv", [BYTE_ORDER_MARK, csvTemplate(kind)]);
}

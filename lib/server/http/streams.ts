/** Replies that are written as things happen. */
import { accessTo } from "@/lib/access/access";
import { isSameData } from "@/lib/model/equal";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { PROGRESS_TYPE } from "@/lib/model/progress";
import { Refusal } from "@/lib/model/refusal";
import { runtime } from "../runtime";
import type { Service } from "../service";
import { failureOf } from "./failure";

const HEARTBEAT_MS = 20_000;

interface Channel {
  readonly response: Response;
  readonly send: (text: string) => void;
  readonly close: () => void;
}

/** `onClose` runs once, whichever side ends it. Sending after that does nothing. */
function openChannel(type: string, onClose: () => void = () => {}): Channel {
  let controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  const end = (): void => {
    if (controller) onClose();
    controller = undefined;
  };
  const body = new ReadableStream<Uint8Array>({
    start: (given) => (controller = given),
    cancel: end,
  });
  // Without no-transform, compression would hold each message back.
  const headers = { "content-type": type, "cache-control": "no-cache, no-transform" };
  return {
    response: new Response(body, { headers }),
    send: (text) => controller?.enqueue(Buffer.from(text)),
    close: () => {
      controller?.close();
      end();
    },
  };
}

/** Server-sent events: the present revision, then each new one. It ends if the cluster is deleted, or the caller's access to it changes. */
export async function revisionStream(
  service: Service,
  id: string,
  request: Request,
): Promise<Response> {
  const { streams } = runtime();
  if (streams.size >= LIMITS.eventStreams) {
    const most = formatNumber(LIMITS.eventStreams);
    throw new Refusal("too-many-requests", `This is past the limit of ${most} open event streams.`);
  }
  const { response, send, close } = openChannel("text/event-stream", () => {
    streams.delete(close);
    clearInterval(heartbeat);
    stopListening();
    stopNoticing();
  });
  let told: number | undefined;
  const tell = (revision: number | undefined): void => {
    if (revision === undefined) return close();
    told = revision;
    send(`data: ${JSON.stringify({ revision })}\n\n`);
  };
  const access = accessTo(service.caller, id);
  const sendIfAllowed = async (text: string): Promise<void> => {
    const caller = await service.identity.callerOf(request.headers).catch(() => undefined);
    if (caller && isSameData(accessTo(caller, id), access)) send(text);
    else close();
  };
  // A token or a session may also just expire.
  const heartbeat = setInterval(() => void sendIfAllowed(":\n\n"), HEARTBEAT_MS);
  const stopNoticing = service.notices.listen(
    () => void sendIfAllowed(`event: notice\ndata: ${JSON.stringify({ revision: told })}\n\n`),
  );
  const stopListening = service.cache.listen(id, tell);
  streams.add(close);
  request.signal.addEventListener("abort", close);
  try {
    const { revision } = (await service.get(id)).cluster;
    if (told === undefined) tell(revision);
    if (request.signal.aborted || request.method === "HEAD") close();
    return response;
  } catch (error) {
    close();
    throw error;
  }
}

/**
 * The work's reply. A client that asks for progress gets the lines that the work sends, then
 * `{status, body}` with what the plain reply would have been.
 */
export function withProgress(
  request: Request,
  work: (sendLine: (value: object) => void) => Promise<object>,
): Promise<object> | Response {
  if (request.headers.get("accept") !== PROGRESS_TYPE) return work(() => {});
  const { response, send, close } = openChannel(PROGRESS_TYPE);
  const sendLine = (value: object): void => send(`${JSON.stringify(value)}\n`);
  // The work outlives the handler, and holds the upload until it ends.
  const releaseBody = runtime().bodies.takeOver(request);
  void work(sendLine)
    .then((body) => ({ status: 200, body }), failureOf)
    .then(sendLine)
    .finally(releaseBody)
    .finally(close);
  return response;
}

/** On a signal, Next stops listening and exits once every connection has closed. This closes them. */
import { subscribe } from "node:diagnostics_channel";
import type { Server, ServerResponse } from "node:http";
import { log } from "./log";

const SWEEP_MS = 100;

interface Exchange {
  readonly server: Server;
  readonly response: ServerResponse;
}

/** A client may keep its connection after a reply, and go on sending requests over it for ever. */
function endConnectionsAfterTheirReplies(): void {
  subscribe("http.server.request.start", (exchange) => {
    (exchange as Exchange).response.setHeader("connection", "close");
  });
  subscribe("http.server.response.finish", (exchange) => {
    setTimeout(() => (exchange as Exchange).server.closeIdleConnections(), SWEEP_MS).unref();
  });
}

/** `streams` holds the way to end each event stream. One may yet open, on a kept connection. */
export function stopOnSignals(streams: ReadonlySet<() => void>): void {
  for (const signal of ["SIGTERM", "SIGINT"]) {
    process.once(signal, () => {
      log.info({ signal }, "stopping");
      endConnectionsAfterTheirReplies();
      setInterval(() => streams.forEach((close) => close()), SWEEP_MS).unref();
    });
  }
}

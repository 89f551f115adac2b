import { format, stripVTControlCharacters, types } from "node:util";
import pino from "pino";

const MOST_UNWRITTEN_BYTES = 1024 * 1024;

function openDestination(): pino.DestinationStream {
  const destination = pino.destination({ sync: true, maxLength: MOST_UNWRITTEN_BYTES });
  // A full disk must not fail the request that logs. Its lines wait, and the next one tries again.
  destination.on("error", () => {});
  destination.on("drop", () => destination.write(""));
  return destination;
}

/** One for all of Next's copies of this module, or a line could land inside a half-written one. */
const holder = globalThis as { apportionLogDestination?: pino.DestinationStream };

/** JSON lines on standard output, written at once so that a crash loses none. */
export const log = pino(
  {
    level: process.env.APPORTION_LOG_LEVEL || "info",
    base: { pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    // A driver's error can carry its connection settings, so only these members are logged.
    serializers: { err: ({ name, message, stack }: Error) => ({ name, message, stack }) },
  },
  (holder.apportionLogDestination ??= openDestination()),
);

/** Next prints a page's failure to the console, over many lines and with every member of the error. */
export function logConsoleComplaints(): void {
  for (const level of ["warn", "error"] as const) {
    console[level] = (...parts: unknown[]): void => {
      const words = parts.map((part) => (types.isNativeError(part) ? part.message : part));
      const message = stripVTControlCharacters(format(...words));
      const err = parts.find(types.isNativeError);
      log[level](err ? { err } : {}, message);
    };
  }
}

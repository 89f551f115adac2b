import pino from "pino";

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
  pino.destination({ sync: true }),
);

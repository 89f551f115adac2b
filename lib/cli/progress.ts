import { formatNumber } from "@/lib/model/format";

const REDRAW_MS = 200;
const ERASE_LINE = "\r\x1b[K";

type Terminal = Pick<NodeJS.WriteStream, "isTTY" | "columns" | "write">;

/** Keeps one line up to date while `work` runs. Quick work, and a log file, get none. */
export async function withProgress<Result>(
  status: string,
  work: (tell: (status: string) => void) => Promise<Result>,
  terminal: Terminal = process.stderr,
): Promise<Result> {
  if (!terminal.isTTY || process.env.TERM === "dumb") return work(() => {});
  const began = Date.now();
  const redraw = setInterval(() => {
    const line = `${status} (${Math.floor((Date.now() - began) / 1000)} s)`;
    // A line that wrapped could not be erased.
    terminal.write(ERASE_LINE + line.slice(0, (terminal.columns || 80) - 1));
  }, REDRAW_MS);
  try {
    return await work((next) => (status = next));
  } finally {
    clearInterval(redraw);
    terminal.write(ERASE_LINE);
  }
}

export function formatBytes(bytes: number): string {
  const [size, unit] = bytes < 2 ** 20 ? [2 ** 10, "KiB"] : [2 ** 20, "MiB"];
  return `${formatNumber(bytes / size, 1)} ${unit}`;
}

/** Passes the pieces on, and tells how many bytes have gone by. */
export async function* metered<Piece extends string | Uint8Array>(
  pieces: AsyncIterable<Piece>,
  tell: (bytes: number) => void,
): AsyncGenerator<Piece> {
  let bytes = 0;
  for await (const piece of pieces) {
    tell((bytes += Buffer.byteLength(piece)));
    yield piece;
  }
}

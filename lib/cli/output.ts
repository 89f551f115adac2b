/** Results go to standard output or a file, and everything else to standard error. */
import { randomUUID } from "node:crypto";
import { createWriteStream, rmSync } from "node:fs";
import { realpath, rename, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { fileFailure } from "./failure";
import { STANDARD_STREAM } from "./input";
import { printable, printableLines } from "./printable";
import { formatBytes, metered, withProgress } from "./progress";

type Pieces = AsyncIterable<string | Uint8Array>;

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function note(lines: readonly string[]): void {
  for (const line of lines) process.stderr.write(`${printable(line)}\n`);
}

/** False once the reader has gone, as `head` does, which is no failure. */
export function print(piece: string | Uint8Array): Promise<boolean> {
  return new Promise((resolve, reject) => {
    process.stdout.write(piece, (error?: NodeJS.ErrnoException | null) => {
      if (!error || error.code === "EPIPE") resolve(!error);
      else reject(fileFailure("write", "to standard output", error));
    });
  });
}

export function printLines(lines: readonly string[]): Promise<boolean> {
  return print(lines.map((line) => `${printable(line)}\n`).join(""));
}

/** Exactly as they are, except to a terminal. */
async function printPieces(pieces: Pieces): Promise<void> {
  const decoder = new TextDecoder();
  let held = "";
  for await (const piece of pieces) {
    if (!process.stdout.isTTY) {
      if (!(await print(piece))) return;
      continue;
    }
    const text = held + decoder.decode(Buffer.from(piece), { stream: true });
    // A line's end may be split between two pieces.
    held = text.endsWith("\r") ? "\r" : "";
    await print(printableLines(held ? text.slice(0, -1) : text));
  }
}

/** The file is replaced only by a whole one that is on disk. Only its owner may read it. */
export async function writeAtomically(file: string, pieces: Pieces): Promise<void> {
  const existing = await stat(file).catch(() => undefined);
  // A pipe or a device must be written to, not replaced.
  if (existing && !existing.isFile()) return pipeline(pieces, createWriteStream(file));

  const target = existing ? await realpath(file) : file;
  const draft = `${target}.${randomUUID().slice(0, 8)}.partial`;
  const discard = (): void => rmSync(draft, { force: true });
  const abandon = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  const stream = createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true });
  const closed = new Promise<void>((resolve) => stream.once("close", resolve));
  for (const signal of STOP_SIGNALS) process.once(signal, abandon);
  try {
    await pipeline(pieces, stream);
    await rename(draft, target);
  } catch (error) {
    await closed;
    discard();
    throw error;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, abandon);
  }
}

/** Writes to a file or to standard output, showing progress. */
export async function save(file: string, status: string, pieces: Pieces): Promise<void> {
  // Progress would be drawn in among the text.
  if (file === STANDARD_STREAM && process.stdout.isTTY) return printPieces(pieces);
  let size = "";
  await withProgress(status, (tell) => {
    const counted = metered(pieces, (bytes) => tell(`${status}: ${(size = formatBytes(bytes))}`));
    return file === STANDARD_STREAM ? printPieces(counted) : writeAtomically(file, counted);
  }).catch((error: unknown) => {
    throw fileFailure("write", file, error);
  });
  if (file !== STANDARD_STREAM) note([`Wrote ${file} (${size}).`]);
}

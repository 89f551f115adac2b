import { once } from "node:events";
import { createReadStream } from "node:fs";
import { CommandFailure, EXIT, fileFailure } from "./failure";
import { formatBytes } from "./progress";

/** In place of a file's name: standard input or output. */
export const STANDARD_STREAM = "-";

export function inputName(file: string): string {
  return file === STANDARD_STREAM ? "stdin" : file;
}

/** Fails at once if the file cannot be opened, before anything is done on its account. */
export async function openInput(file: string): Promise<AsyncIterable<Buffer>> {
  if (file === STANDARD_STREAM) return process.stdin;
  const stream = createReadStream(file);
  await once(stream, "readable").catch((error: unknown) => {
    throw fileFailure("read", file, error);
  });
  return stream;
}

export async function readInput(file: string, most: number): Promise<Buffer<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of await openInput(file)) {
      if ((size += chunk.length) > most) {
        const message = `${inputName(file)}: This is past the limit of ${formatBytes(most)}.`;
        throw new CommandFailure(EXIT.invalid, message);
      }
      chunks.push(chunk);
    }
  } catch (error) {
    throw fileFailure("read", inputName(file), error);
  }
  return Buffer.concat(chunks);
}

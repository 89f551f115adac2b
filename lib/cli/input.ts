import { once } from "node:events";
import { createReadStream } from "node:fs";
import { HEAD_BYTES } from "@/lib/model/file-kinds";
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

export interface Opened {
  readonly name: string;
  /** Enough to tell its kind by. */
  readonly head: Buffer;
  /** The whole of it, from its head on. */
  readonly chunks: AsyncIterable<Buffer>;
}

/** Reads it only once, as it may be a pipe. */
export async function peekInput(file: string): Promise<Opened> {
  const [name, rest] = [inputName(file), (await openInput(file))[Symbol.asyncIterator]()];
  let head = Buffer.alloc(0);
  for (let next; head.length < HEAD_BYTES && !next?.done;) {
    next = await rest.next().catch((error: unknown) => {
      throw fileFailure("read", name, error);
    });
    if (!next.done) head = Buffer.concat([head, next.value]);
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { name, head, chunks: chunks() };
}

export async function readAll(
  { name, chunks: stream }: Opened,
  most: number,
): Promise<Buffer<ArrayBuffer>> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      if ((size += chunk.length) > most) {
        throw new CommandFailure(
          EXIT.invalid,
          `${name}: This is past the limit of ${formatBytes(most)}.`,
        );
      }
      chunks.push(chunk);
    }
  } catch (error) {
    throw fileFailure("read", name, error);
  }
  return Buffer.concat(chunks);
}

export async function readInput(file: string, most: number): Promise<Buffer<ArrayBuffer>> {
  return readAll(await peekInput(file), most);
}

/** Takes the manifests out of a zip or .sfpkg file. The rest, nested archives included, stays packed. */
import { crc32 } from "node:zlib";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { HEAD_BYTES, isFabric, kindOf, mayBeManifest } from "@/lib/model/file-kinds";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { SortedFile, UploadedFile } from "../upload";
import { Unreadable } from "./element";

export interface Unpacked {
  readonly manifests: readonly SortedFile[];
  readonly skipped: readonly string[];
}

/** What an import's archives may still take, all together. */
export interface ArchiveBudget {
  entries: number;
  bytes: number;
}

function spend(budget: ArchiveBudget, bytes: number): void {
  if ((budget.bytes -= bytes) >= 0) return;
  throw new Unreadable(`This is past the limit of ${LIMITS.unpackedBytes / 2 ** 20} MiB unpacked`);
}

/** Stops at `most` bytes, whatever size the entry claims. */
async function read(zip: ZipFile, entry: Entry, most: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    chunks.push(chunk as Buffer);
    if ((size += (chunk as Buffer).length) > most) break;
  }
  return Buffer.concat(chunks);
}

async function manifestIn(
  zip: ZipFile,
  entry: Entry,
  budget: ArchiveBudget,
): Promise<Omit<SortedFile, "name"> | undefined> {
  const { fileName, compressedSize, uncompressedSize } = entry;
  if (!mayBeManifest(fileName)) return undefined;
  if (entry.isEncrypted()) throw new Unreadable("The archive has a password. Pack it without one");
  const head = await read(zip, entry, HEAD_BYTES);
  spend(budget, Math.max(compressedSize, head.length));
  const format = kindOf(fileName, head);
  if (!isFabric(format)) return undefined;

  const bytes = await read(zip, entry, LIMITS.manifestBytes);
  spend(budget, bytes.length - head.length);
  // One that was cut short here is refused for its size, as a loose file would be.
  if (bytes.length < uncompressedSize || crc32(bytes) === entry.crc32) return { format, bytes };
  throw new Error(`the checksum of ${fileName} is wrong`);
}

/** Throws `Unreadable`. */
export async function unpack(archive: UploadedFile, budget: ArchiveBudget): Promise<Unpacked> {
  const manifests: SortedFile[] = [];
  const skipped: string[] = [];
  try {
    const { buffer, byteOffset, length } = archive.bytes;
    const zip = await fromBufferPromise(Buffer.from(buffer, byteOffset, length));
    if ((budget.entries -= zip.entryCount) < 0) {
      const most = formatNumber(LIMITS.archiveEntries);
      throw new Unreadable(`This is past the limit of ${most} entries in archives`);
    }
    for await (const entry of zip.eachEntry()) {
      const path = entry.fileName.replace(/\p{Cc}/gu, "").slice(-LIMITS.nameLength);
      const manifest = await manifestIn(zip, entry, budget);
      if (manifest) manifests.push({ ...manifest, name: `${archive.name}/${path}` });
      else if (!path.endsWith("/")) skipped.push(path);
    }
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    const cause = (error as Error).message.replace(/\.$/, "");
    throw new Unreadable(`This archive cannot be read: ${cause}`);
  }
  return { manifests, skipped };
}

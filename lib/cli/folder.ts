import { open, readdir, stat } from "node:fs/promises";
import path from "node:path";
import { HEAD_BYTES, siftFolder } from "@/lib/model/file-kinds";
import { CommandFailure, EXIT, fileFailure } from "./failure";

async function headOf(file: string): Promise<Uint8Array> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEAD_BYTES));
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

/** A file stands for itself, and a folder for what an import takes of it. Links in it are not followed. */
export async function filesIn(given: string): Promise<{ file: string; sentAs?: string }[]> {
  const isFolder = (await stat(given).catch(() => undefined))?.isDirectory();
  if (!isFolder) return [{ file: given }];
  try {
    const above = path.dirname(path.resolve(given));
    const entries = (await readdir(given, { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile())
      .map((entry) => path.join(entry.parentPath, entry.name))
      .sort()
      .map((file) => ({ file, path: path.relative(above, file).replaceAll(path.sep, "/") }));
    const taken = await siftFolder(entries, ({ file }) => headOf(file));
    if (taken.length > 0) return taken.map(({ file, path: sentAs }) => ({ file, sentAs }));
  } catch (error) {
    throw fileFailure("read", (error as NodeJS.ErrnoException).path ?? given, error);
  }
  const message = `${given} holds no Service Fabric manifest, .sfpkg, CSV, JSON or Kubernetes file.`;
  throw new CommandFailure(EXIT.invalid, message);
}

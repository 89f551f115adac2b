/** From what a person drops or picks to the files of an import. */
import {
  type FileKind,
  HEAD_BYTES,
  headOf,
  kindOf,
  rootOf,
  siftFolder,
} from "@/lib/model/file-kinds";
import type { CsvKind } from "@/lib/model/imports";

export interface ChosenFile {
  readonly file: File;
  /** The name that it is sent under. */
  readonly path: string;
  /** What it is listed and removed as: itself, or the folder that it came in. */
  readonly source: string;
  readonly kind: FileKind;
  /** The form field that it goes in. `file` leaves it to the server to tell. */
  readonly field: CsvKind | "file";
}

export interface Found {
  readonly path: string;
  readonly open: () => Promise<File>;
}

async function firstBytes(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer());
}

/** A first guess from a table's name, which the person can change. */
function fieldFor(name: string): ChosenFile["field"] {
  if (/reserv/i.test(name)) return "reservations";
  if (/workload|pod|job|task|service/i.test(name)) return "workloads";
  if (/node|machine|host|server|inventory/i.test(name)) return "nodes";
  return /role|quota|team/i.test(name) ? "roles" : "file";
}

/** Every service manifest has the same file name, so a loose one goes under its package's. */
function loosePath({ name }: File, head: Uint8Array): string {
  const root = rootOf(headOf(head));
  const owner =
    root?.name === "ServiceManifest" && /\sName\s*=\s*["']([^"']+)/.exec(root.attributes);
  return owner ? `${owner[1]}/${name}` : name;
}

export async function chooseFile(file: File, inFolder?: string): Promise<ChosenFile> {
  const head = await firstBytes(file);
  const path = inFolder ?? loosePath(file, head);
  const kind = kindOf(path, head);
  const source = inFolder?.split("/")[0] ?? path;
  // In a folder no kind can be chosen, so none is guessed.
  return {
    file,
    path,
    source,
    kind,
    field: kind === "text" && !inFolder ? fieldFor(path) : "file",
  };
}

/** Only what the import has a use for is read or sent, since a package is mostly binaries. */
export async function chooseFolder(name: string, found: readonly Found[]): Promise<ChosenFile[]> {
  const taken = await siftFolder(found, async ({ open }) => firstBytes(await open()));
  if (taken.length === 0)
    throw new Error(`${name} holds no Service Fabric manifest, .sfpkg, CSV or JSON file.`);
  return Promise.all(taken.map(async ({ path, open }) => chooseFile(await open(), path)));
}

async function* walk(entry: FileSystemEntry): AsyncGenerator<Found> {
  if (entry.isFile) {
    const open = (): Promise<File> =>
      new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return yield { path: entry.fullPath.slice(1), open };
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    // A browser lists a folder in batches, and ends with an empty one.
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return;
    for (const child of batch) yield* walk(child);
  }
}

/** To be called within the drop's event, after which its items are gone. */
export async function chooseDropped({ items }: DataTransfer): Promise<ChosenFile[]> {
  const dropped = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const chosen: ChosenFile[] = [];
  for (const [entry, file] of dropped) {
    if (entry?.isDirectory) {
      const found: Found[] = [];
      for await (const one of walk(entry)) found.push(one);
      chosen.push(...(await chooseFolder(entry.name, found)));
    } else if (file) chosen.push(await chooseFile(file));
  }
  return chosen;
}

/** A file or folder of the same name is a corrected copy, and keeps the kind that was chosen for it. */
export function withAdded(
  files: readonly ChosenFile[],
  added: readonly ChosenFile[],
): ChosenFile[] {
  const replaced = new Set(added.map(({ source }) => source));
  const fieldOf = ({ path, kind, field }: ChosenFile): ChosenFile["field"] =>
    files.find((one) => one.path === path && one.kind === kind)?.field ?? field;
  return [
    ...files.filter(({ source }) => !replaced.has(source)),
    ...added.map((one) => ({ ...one, field: fieldOf(one) })),
  ];
}

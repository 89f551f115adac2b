/** A release's folder: what that version promised, and what it stored. */
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import Libsql from "libsql";
import { openApiDocument } from "@/lib/server/http/openapi";
import { openStore } from "@/lib/store/open";
import { SQLITE_FILE } from "@/lib/store/sqlite";
import { inProject } from "../support/project.js";
import { send } from "./in-process";
import { CLUSTERS, fillSample } from "./sample";
import { presentSurface } from "./surface";

export const RELEASES = inProject("releases");

/** These are names in every folder that has been written, so they never change. */
export const FILES = {
  openApi: "openapi.json",
  surface: "surface.json",
  contents: "contents.json",
  database: "apportion.db",
  backup: "apportion.backup",
  exports: "exports",
};

export function releasedVersions(): string[] {
  return readdirSync(RELEASES).filter((name) => /^\d/.test(name));
}

export function readJson<Value>(folder: string, file: string): Value {
  return JSON.parse(readFileSync(path.join(folder, file), "utf8")) as Value;
}

/** Brings the log's commits into the file, which is then the whole database. */
function checkpoint(file: string): void {
  const database = new Libsql(file);
  database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  database.close();
}

/** The folder must be empty. */
export async function writeRelease(folder: string): Promise<void> {
  const writeJson = (file: string, value: object): void =>
    writeFileSync(path.join(folder, file), JSON.stringify(value));
  writeJson(FILES.openApi, openApiDocument());
  writeJson(FILES.surface, presentSurface());

  const dataDir = mkdtempSync(path.join(tmpdir(), "apportion-release-"));
  const store = await openStore({ dataDir });
  try {
    writeJson(FILES.contents, await fillSample(store));
    await writeFile(path.join(folder, FILES.backup), store.backup());
    mkdirSync(path.join(folder, FILES.exports));
    for (const id of CLUSTERS) {
      const exported = await send(`GET /clusters/${id}/export`);
      writeFileSync(path.join(folder, FILES.exports, `${id}.json`), await exported.text());
    }
    checkpoint(path.join(dataDir, SQLITE_FILE));
    copyFileSync(path.join(dataDir, SQLITE_FILE), path.join(folder, FILES.database));
  } finally {
    await store.close();
    rmSync(dataDir, { recursive: true });
  }
}

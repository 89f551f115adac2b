import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { startServer } from "@/e2e/testing/server";

export function scratchFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), "apportion-faults-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function scratchServer(...settings: Parameters<typeof startServer>) {
  const server = await startServer(...settings);
  onTestFinished(server.kill);
  return server;
}

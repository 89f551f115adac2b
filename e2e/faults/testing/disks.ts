/** Two ways to leave a running server no room to write, and to give it room again. Both need Linux. */
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished } from "vitest";
import { scratchFolder } from "./scratch";

const MEBIBYTES = 16;

interface Disk {
  readonly folder: string;
  /** What SQLite calls the failure. */
  readonly complaint: string;
  fill(pid: number): void;
  free(pid: number): void;
}

function mount(folder: string) {
  const args = ["-t", "tmpfs", "-o", `size=${MEBIBYTES}m`, "tmpfs", folder];
  return spawnSync("mount", args).status === 0;
}

function mayMount() {
  const folder = mkdtempSync(path.join(tmpdir(), "apportion-mount-"));
  const mounted = mount(folder);
  if (mounted) execFileSync("umount", [folder]);
  rmdirSync(folder);
  return mounted;
}

function smallFileSystem(): Disk {
  const folder = scratchFolder();
  expect(mount(folder)).toBe(true);
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder]));
  const ballast = path.join(folder, "ballast");
  return {
    folder,
    complaint: "database or disk is full",
    fill: () =>
      expect(() => writeFileSync(ballast, Buffer.alloc(MEBIBYTES * 2 ** 20))).toThrow("ENOSPC"),
    free: () => rmSync(ballast),
  };
}

function fileSizeLimit(): Disk {
  const limit = (pid: number, bytes: string) =>
    void execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${bytes}:`]);
  return {
    folder: scratchFolder(),
    complaint: "disk I/O error",
    fill: (pid) => limit(pid, "1"),
    free: (pid) => limit(pid, "unlimited"),
  };
}

export const DISKS = [
  { name: "a limit on file size", make: fileSizeLimit },
  ...(mayMount() ? [{ name: "a full file system", make: smallFileSystem }] : []),
];

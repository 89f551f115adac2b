import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { writeAtomically } from "./output";
import { scratchFolder } from "./testing/scratch";

function oldFile() {
  const folder = scratchFolder();
  const file = path.join(folder, "backup");
  writeFileSync(file, "old");
  return { folder, file };
}

test("keeps the old file until the new one is whole, also behind a link", async () => {
  const { folder, file } = oldFile();
  const link = path.join(folder, "latest");
  symlinkSync(file, link);
  async function* pieces() {
    yield "n".repeat(100_000);
    expect(readFileSync(file, "utf8")).toBe("old");
    yield "ew";
  }
  await writeAtomically(link, pieces());
  expect(readFileSync(file, "utf8")).toBe(`${"n".repeat(100_000)}ew`);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(lstatSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(["backup", "latest"]);
});

test.each([0, 100_000])("leaves only the old file after a failure at byte %i", async (bytes) => {
  const { folder, file } = oldFile();
  async function* pieces() {
    if (bytes) yield "n".repeat(bytes);
    throw new Error("Lost");
  }
  await expect(writeAtomically(file, pieces())).rejects.toThrow("Lost");
  expect([readdirSync(folder), readFileSync(file, "utf8")]).toEqual([["backup"], "old"]);
});

import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { REFERENCE_FOLDER, referencePages } from "./pages";

const STALE = "docs/reference is stale: run `npm run docs:reference`";

test("the committed reference is what the schemas give", async () => {
  const pages = await referencePages();
  expect(readdirSync(REFERENCE_FOLDER).sort(), STALE).toEqual([...pages.keys()].sort());
  for (const [name, text] of pages) {
    expect(readFileSync(path.join(REFERENCE_FOLDER, name), "utf8"), STALE).toBe(text);
  }
});

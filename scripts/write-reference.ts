import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { REFERENCE_FOLDER, referencePages } from "./reference/pages";
import { main } from "./support/run.js";

await main(async () => {
  const pages = await referencePages();
  rmSync(REFERENCE_FOLDER, { recursive: true, force: true });
  mkdirSync(REFERENCE_FOLDER);
  for (const [name, text] of pages) writeFileSync(path.join(REFERENCE_FOLDER, name), text);
  console.log(`Wrote ${pages.size} pages to docs/reference.`);
});

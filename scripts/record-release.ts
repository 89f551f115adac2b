// Usage: record-release.ts [--replace]
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { format } from "prettier";
import packageJson from "@/package.json";
import { FILES, RELEASES, writeRelease } from "./release/folder";
import { main } from "./support/run.js";

await main(async () => {
  const { replace } = parseArgs({ options: { replace: { type: "boolean" } } }).values;
  const folder = path.join(RELEASES, packageJson.version);
  const name = path.relative(".", folder);
  if (existsSync(folder) && !replace) {
    throw new Error(
      `${name} exists. Raise the version in package.json or, if that version has not been released, run: npm run release:record -- --replace`,
    );
  }
  // Made beside its place, so that a failure leaves the earlier one whole.
  const draft = path.join(RELEASES, "draft");
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true });
  await writeRelease(draft);
  for (const readable of [FILES.openApi, FILES.surface, FILES.contents]) {
    const file = path.join(draft, readable);
    const text = await format(readFileSync(file, "utf8"), { parser: "json", printWidth: 120 });
    writeFileSync(file, text);
  }
  rmSync(folder, { recursive: true, force: true });
  renameSync(draft, folder);
  console.log(`Wrote ${name}`);
});

import path from "node:path";
import { test } from "vitest";
import { releasedVersions, RELEASES } from "@/scripts/release/folder";
import { expectToRestore } from "@/scripts/release/testing/contents";

test.each(releasedVersions())("the backup of release %s restores whole", (version) =>
  expectToRestore(path.join(RELEASES, version), "postgresql"),
);

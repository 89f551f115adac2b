import path from "node:path";
import { expect, test } from "vitest";
import { databaseVariables } from "./settings";

const env = { DATABASE_URL: "postgresql://localhost/a", APPORTION_DATA_DIR: "here" };

test("the data folder is fixed from where the user stands", () => {
  expect(databaseVariables({}, env)).toEqual({ ...env, APPORTION_DATA_DIR: path.resolve("here") });
});

test("--data-dir wins over DATABASE_URL, so a restore cannot land in the wrong database", () => {
  expect(databaseVariables({ dataDir: "there" }, env)).toEqual({
    APPORTION_DATA_DIR: path.resolve("there"),
    DATABASE_URL: "",
  });
});

import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { importOptionsSchema } from "@/lib/server/imports";
import { writeFlags } from "./flags";
import { IMPORT_OPTIONS, importFlags, machineJson, uploadOf } from "./import-form";
import { scratchFolder } from "./testing/scratch";

test("every option of the server's import is a flag", () => {
  expect(IMPORT_OPTIONS.toSorted()).toEqual(Object.keys(importOptionsSchema.shape).sort());
  const flags = [...importFlags(), ...writeFlags()].map((flag) => flag.attributeName());
  expect(flags).toEqual(expect.arrayContaining([...IMPORT_OPTIONS]));
});

test("a machine is pairs or JSON", () => {
  expect(machineJson("cpu=16, memory=64GiB")).toBe('{"cpu":"16","memory":"64GiB"}');
  expect(machineJson('{"cpu": 16}')).toBe('{"cpu": 16}');
  for (const text of ["", "16", "cpu=", "cpu=1,5", "cpu=1,cpu=2", "cpu=1 memory=2"]) {
    expect(() => machineJson(text), text).toThrow("cpu=16,memory=64GiB");
  }
});

test("two files of one name can be told apart in diagnostics", async () => {
  const folder = scratchFolder();
  const nodes = ["east", "west"].map((site) => {
    mkdirSync(path.join(folder, site));
    writeFileSync(path.join(folder, site, "nodes.csv"), site);
    return path.join(folder, site, "nodes.csv");
  });
  const { form, pathOf } = await uploadOf([], { nodes, removeMissing: true });
  const names = form.getAll("nodes").map((file) => (file as File).name);
  expect([names[0], names.map(pathOf)]).toEqual(["nodes.csv", nodes]);
  expect(form.get("removeMissing")).toBe("true");
});

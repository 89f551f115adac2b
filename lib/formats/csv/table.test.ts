import { describe, expect, test } from "vitest";
import { LIMITS } from "@/lib/model/limits";
import { read } from "./testing/read";

const has = (text) => expect.stringContaining(text);
const TWO_NODES = [
  { type: "putNode", name: "a", capacity: { cpu: 1.5 }, labels: { rack: "x, y" } },
  { type: "putNode", name: "b", capacity: { cpu: 4 } },
];
const CLEAN = 'name,cpu,rack\na,1.5,"x, y"\nb,4,\n';

describe("layouts", () => {
  test.each([
    ["semicolons", "name;cpu;rack\r\na;1,5;x, y\r\nb;4;"],
    ["tabs and CR", "name\tcpu\track\ra\t1.5\tx, y\rb\t4\t\r"],
    ["a sep line", "sep=^\nname^cpu^rack\na^1.5^x, y\nb^4^"],
    ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
    ["titles", `Nodes,,\n"Name",\n\n${CLEAN}`],
    ["padding", 'name , cpu , rack\n\u00a0a , 1.5 , "x, y" \n="b", 4 ,'],
    ["a rule below the header", 'name,cpu,rack\n---,---,---\na,1.5,"x, y"\nb,4,'],
    ["empty columns", ',name,cpu,rack,,\n,a,1.5,"x, y",,\n,,,,,\n,b,4,,,'],
    ["joined files", 'name,cpu,rack\na,1.5,"x, y"\n\uFEFFName,CPU,Rack\nb,4,'],
  ])("%s", (_, nodes) => {
    expect(read({ nodes })).toMatchObject({ inputs: TWO_NODES, warnings: [] });
  });

  test.each(["Total,5.5,", "Total (2 nodes),5.5,", "Summe,5.5,", "#c,2,", "Source: CMDB", "```"])(
    "the row %s is left out with a warning",
    (row) => {
      expect(read({ nodes: CLEAN + row })).toMatchObject({
        inputs: TWO_NODES,
        warnings: [expect.stringMatching(/^4: .* left out/)],
      });
    },
  );

  test("totals under any other name are noticed by their sums", () => {
    expect(read({ nodes: `${CLEAN}Razem,5.5,` }).warnings).toEqual([has("sums of the rows above")]);
  });

  test("records with names like totals are kept", () => {
    const { inputs } = read({ workloads: "name,role\nsum,\ntotal-recall,\ntotal,web" });
    expect(inputs.map(({ name }) => name)).toEqual(["sum", "total-recall", "total"]);
  });

  test("a row that may have shifted is pointed out", () => {
    expect(read({ nodes: "name,cpu,gpu\na,1,\nb,1,5,\nc,1" }).warnings).toEqual([
      has("3: Found 4 cells instead of 3"),
      has("4: Found 2 cells instead of 3"),
    ]);
  });
});

describe("refusals", () => {
  test("lines are physical ones, across quoted breaks and in a long file", () => {
    const rows = Array.from({ length: 3_000 }, (_, at) => `n${at},1,"two\r\nlines"\r\n\r\n`);
    const nodes = `Title\r\n\r\nname,cpu,note\r\n${rows.join("")}last,-1,`;
    expect(read({ nodes }).errors).toEqual(['9004: Column "cpu": -1 is negative.']);
  });

  test.each([
    ['name,cpu\na,1\n"b,2\nc,3', "3: A quote"],
    ['name,cpu\n"a"b,1', "2: A quote"],
    ["name,cpu\na,0,5", "2: This row has 3 cells and the header 2"],
    ["name,cpu\na;1", '2: "a;1" is one cell'],
    ["name,cpu\n#REF!,1", "spreadsheet's error value"],
    ["a,1\nb,2", "1: No header row was found"],
    [" \n", "The file is empty"],
    [Buffer.from("name,cpu\nZürich,1", "latin1"), "2: This line holds bytes that are not UTF-8"],
    [Buffer.from("name,cpu", "utf16le"), "a NUL character"],
    ["PK\x03\x04…", "a workbook"],
    ['[{"name": "a"}]', "This is JSON"],
    ['```json\n{\n "name": "a",\n "cpu": 1\n}\n```', "This is JSON below other text"],
    ['<?xml version="1.0"?>', "This is XML"],
  ])("%j", (nodes, cause) => {
    expect(read({ nodes })).toMatchObject({ commands: [], errors: [has(cause)] });
  });

  test("limits", () => {
    const wide = `name,cpu${",x".repeat(600)}`;
    expect(read({ nodes: wide }).errors).toEqual([has("limit of 512 columns")]);
    const long = `name,cpu\n${"x".repeat(600_000)},1`;
    expect(read({ nodes: long }).errors).toEqual([has("2: This row is past the limit")]);
    const half = `name,cpu\n${"a,1\n".repeat(LIMITS.rowsPerImport / 2 + 1)}`;
    expect(read({ nodes: half, workloads: half }).errors).toEqual([has("limit of 300,000 rows")]);
  });

  test("a long list of errors is cut, and says by how many", () => {
    const rows = Array.from({ length: 130 }, (_, at) => `n${at},-1`);
    const { errors } = read({ nodes: ["name,cpu", ...rows].join("\n") });
    expect(errors.slice(99)).toEqual([has("101: "), "-: And 30 more errors, not listed."]);
  });
});

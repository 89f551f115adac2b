import { expect, test } from "vitest";
import { readBatchFile } from "./batch-file";

const read = (text: string | Buffer) => readBatchFile("plan", Buffer.from(text));
const COMMANDS = [{ type: "setWeight", role: "café", weight: 2 }];
const YAML = "- type: setWeight\n  role: café\n  weight: 2\n";

test.each([
  ["a YAML list", YAML],
  ["a JSON list", JSON.stringify(COMMANDS)],
  ["JSON indented by tabs", JSON.stringify({ commands: COMMANDS }, null, "\t")],
  ["Windows' line ends and mark", `\uFEFF${YAML.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${YAML}`, "utf16le")],
  ["empty documents around it", `---\n# A plan\n---\n${YAML}---\n`],
])("reads %s", (_, text) => {
  expect(read(text).body).toEqual({ commands: COMMANDS });
});

test("keeps the reason, and a mistyped member for the server to refuse", () => {
  const { body } = read("reason: Launch\ndryrun: true\ncommands: []");
  expect(body).toEqual({ reason: "Launch", dryrun: true, commands: [] });
});

test("follows anchors and merges, and leaves dates and words as text", () => {
  const { body } = read("- &a {note: no, expiresAt: 2031-01-02}\n- {<<: *a, note: b}");
  expect(body.commands).toEqual([
    { note: "no", expiresAt: "2031-01-02" },
    { note: "b", expiresAt: "2031-01-02" },
  ]);
});

test.each([
  ["", "plan: This is empty"],
  ["# Nothing\n", "plan: This is empty"],
  ["type: setWeight", "plan:1: The file must hold a list of commands"],
  ['[\n{"a": 1\n "b": 2}]', "plan:2: This is not valid JSON or YAML"],
  ['[{"a": 1,\n"a": 2}]', "plan:2: This is not valid JSON or YAML: Map keys must be unique"],
  [`${YAML}---\n${YAML}`, "plan:4: A second document starts here"],
  ["- type: setWeight\n  role: *\n", 'plan:2: YAML reads a bare * as an alias. Write "*"'],
  ["- type: setWeight\n  weight: .inf", "plan:2: .inf is not a finite number"],
  ['[{"weight": 1e999}]', "plan:1: 1e999 is not a finite number"],
  ["- role: !Ref web", "plan:1: This is not valid JSON or YAML: Unresolved tag"],
  ['// A plan\n{"commands": []}', 'at "// A plan"'],
  ["- *missing", "plan: Unresolved alias"],
  ["&a [*a]", "plan: "],
  [Buffer.from(YAML, "latin1"), "plan:2: This line holds bytes that are not UTF-8 text"],
])("refuses %j", (text, message) => {
  expect(() => read(text)).toThrow(
    expect.objectContaining({ exitCode: 3, message: expect.stringContaining(message) }),
  );
});

test("refuses nesting that is too deep for the parser", () => {
  expect(() => read(`${"- ".repeat(5_000)}a\nb`)).toThrow(expect.objectContaining({ exitCode: 3 }));
});

test("finds the line of a field, or else of what holds it", () => {
  const { locate } = read(
    "reason: x\ncommands:\n  - type: a\n  - type: b\n    containers:\n      - name: c\n        cpuShares: 1\n",
  );
  expect(locate({ command: 0 })).toBe("plan:3");
  expect(locate({ command: 1, field: "containers.0.cpuShares" })).toBe("plan:7");
  expect(locate({ command: 1, field: "name" })).toBe("plan:4");
  expect(locate({ field: "reason" })).toBe("plan:1");
  expect(locate({})).toBe("plan");
  expect(read(YAML).locate({ command: 0, field: "weight" })).toBe("plan:3");
});

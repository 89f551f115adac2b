import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { read } from "./testing/read";

const nodesArbitrary = fc.array(
  fc.record({
    millicores: fc.integer({ min: 1, max: 2_000_000 }),
    memory: fc.integer({ min: 0, max: 5_000_000 }),
    rack: fc.constantFrom("", "r1", "a, b", "a;b|c", 'the "top"', "Zürich", "=1+1"),
  }),
  { minLength: 1, maxLength: 8 },
);

const styleArbitrary = fc.record({
  separator: fc.constantFrom(",", ";", "\t", "|"),
  newline: fc.constantFrom("\n", "\r\n", "\r"),
  locale: fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN"),
  headers: fc.constantFrom(["name", "cpu", "memory_mib"], ["Host Name", "vCPUs", "RAM (MB)"]),
  encoding: fc.constantFrom("utf8", "utf8 with a mark", "utf16le"),
  padding: fc.constantFrom("", " ", "\u00a0"),
  grouped: fc.boolean(),
  quotes: fc.boolean(),
  title: fc.boolean(),
  gaps: fc.boolean(),
  total: fc.boolean(),
  emptyColumns: fc.nat(2),
});

function render(nodes, style) {
  const { format } = new Intl.NumberFormat(style.locale, { useGrouping: style.grouped });
  const header = [...style.headers, "rack"];
  const rows = [
    ...(style.title ? [["Inventory, May; draft"], []] : []),
    header,
    ...nodes.flatMap(({ millicores, memory, rack }, at) => [
      [`n${at}`, format(millicores / 1000), format(memory), rack],
      ...(style.gaps ? [["", ""], header] : []),
    ]),
    ...(style.total ? [["Total", "1", "1", ""]] : []),
  ].map((row) => [
    ...row.map((cell) => style.padding + cell + style.padding),
    ...Array(style.emptyColumns).fill(""),
  ]);
  const { separator: delimiter, newline, quotes, encoding } = style;
  const text =
    (encoding === "utf8" ? "" : "\uFEFF") + Papa.unparse(rows, { delimiter, newline, quotes });
  return Buffer.from(text, encoding === "utf16le" ? encoding : "utf8");
}

test("a messy file gives the clean one's values; with no decimal option it may only be refused", () => {
  fc.assert(
    fc.property(nodesArbitrary, styleArbitrary, (nodes, style) => {
      const expected = nodes.map(({ millicores, memory, rack }, at) => ({
        type: "putNode",
        name: `n${at}`,
        capacity: { cpu: millicores / 1000, memory },
        ...(rack && { labels: { rack } }),
      }));
      const file = render(nodes, style);
      const decimal = ["de-DE", "fr-FR"].includes(style.locale) ? "comma" : "point";
      expect(read({ nodes: file }, { decimal }).inputs).toEqual(expected);

      const { inputs, errors } = read({ nodes: file });
      if (errors.length === 0) expect(inputs).toEqual(expected);
      for (const error of errors) expect(error).toContain("ambiguous");
    }),
    { seed: 20_311, numRuns: 500 },
  );
});

test("no text throws, and an error always means no commands", () => {
  const piece = fc.constantFrom(
    ...'a 1 - . , , , ; " \n \n * / 1e999 __proto__ Total \uFEFF'.split(" "),
    " ",
  );
  const header = fc.constantFrom(
    "name,cpu,__proto__,ports",
    "name,replicas,cpu_limit,node",
    "role,weight,cpu_limit",
    "node,role,cpu,expires",
  );
  fc.assert(
    fc.property(header, fc.string({ unit: piece, maxLength: 30, size: "max" }), (first, rest) => {
      const text = `${first}\n${rest}`;
      for (const field of ["nodes", "roles", "reservations", "workloads", "file"]) {
        const { commands, errors } = read({ [field]: text });
        expect(errors.length === 0 || commands.length === 0).toBe(true);
      }
    }),
    { seed: 20_311, numRuns: 300 },
  );
});

import { expect, test } from "vitest";
import { stringify } from "yaml";
import { Random } from "@/lib/engine/testing/random";
import { kindOf } from "@/lib/model/file-kinds";
import { runToEnd } from "@/lib/model/steps";
import { Report } from "../report";
import { Dump } from "./dump";
import * as k from "./testing/objects";

const TRICKY = { env: [{ name: "A", value: 'a\\"}]{["items":[\\\n---\n- é😀\\' }] };
const NODES = [k.node("n1"), k.node("n2")];
const PODS = [
  k.pod("web/a", "n1", k.box("1/1Gi", "", TRICKY)),
  k.pod("web/b", undefined, k.box("", "2")),
];
const ALL = [...NODES, ...PODS];
const json = (value: object) => JSON.stringify(value, undefined, 4);
const yaml = (value: object, indentSeq = false) =>
  stringify(value, { indentSeq, aliasDuplicateObjects: false });
const fromApi = (kind: string, items: object[]) =>
  JSON.stringify({
    kind: `${kind}List`,
    apiVersion: "v1",
    metadata: {},
    items: items.map((one) => ({ ...one, kind: undefined, apiVersion: undefined })),
  });
const powerShell = (text: string) =>
  Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");

function read(files: (string | Buffer)[], random?: Random) {
  const report = new Report();
  const dump = new Dump(report, undefined);
  for (const content of files) {
    const [file, bytes] = [dump.open("f"), Buffer.from(content)];
    for (let at = 0; at < bytes.length;)
      file.push(
        bytes.subarray(at, (at += random && at > 0 ? random.between(1, 9) : random ? 4 : Infinity)),
      );
    file.end();
  }
  const { reading: _reading, ...mirror } = runToEnd(dump.finish(0)) ?? {};
  return {
    mirror,
    said: report
      .diagnostics()
      .map(({ message }) => message)
      .join("\n"),
  };
}

test.each<[string, (string | Buffer)[]]>([
  ["JSON on one line", [JSON.stringify(k.list(...ALL))]],
  ["YAML", [yaml(k.list(...ALL))]],
  ["YAML with indented items and comments", [`# saved\n---\n${yaml(k.list(...ALL), true)}`]],
  ["YAML documents", [ALL.map((one) => yaml(one)).join("---\n")]],
  ["YAML whose lines end in CR", [yaml(k.list(...ALL)).replaceAll("\n", "\r")]],
  ["JSON from PowerShell", [powerShell(json(k.list(...ALL)))]],
  ["YAML from PowerShell", [powerShell(yaml(k.list(...ALL)))]],
  ["UTF-8 with a mark", [`\uFEFF${json(k.list(...ALL))}`]],
  ["several files, in any order", [yaml(k.list(...PODS)), json(k.list(...NODES))]],
  ["JSON appended to one file", [json(k.list(...NODES)) + json(k.list(...PODS))]],
  ["YAML appended to one file", [yaml(k.list(...NODES)) + yaml(k.list(...PODS))]],
  ["the items alone", [json(ALL)]],
  ["an object to a line", [ALL.map((one) => JSON.stringify(one)).join("\n")]],
  ["the API's own lists", [fromApi("Node", NODES), fromApi("Pod", PODS)]],
  [
    "overlapping files and an empty list",
    [json(k.list(...ALL)), json(k.list(...PODS)), yaml(k.list())],
  ],
])("%s gives the same mirror, however its bytes are cut", (_what, files) => {
  const clean = read([json(k.list(...ALL))]);
  expect(clean.mirror).toMatchObject({ nodes: { length: 2 }, tasks: { length: 2 } });
  for (const file of files) expect(kindOf("f", Buffer.from(file))).toBe("kubernetes");
  expect(read(files)).toEqual(clean);
  for (let seed = 1; seed <= 5; seed++) expect(read(files, new Random(seed))).toEqual(clean);
});

test("a file that is cut short anywhere never passes for a smaller cluster", () => {
  for (const text of [JSON.stringify(k.list(...ALL)), yaml(k.list(...ALL))]) {
    for (let length = 1; length < text.lastIndexOf("kind"); length += 7)
      expect(read([text.slice(0, length)]).mirror, `at ${length}`).toEqual({});
  }
});

// prettier-ignore
test.each([
  [k.list(...ALL, k.pod("web/c", "n1", k.box("1/1KB"))), 'Pod web/c: spec.containers.0.resources.requests.memory: "1KB" is not a quantity'],
  [k.list(...ALL, k.pod("web/c", "n1", k.box("-1"))), '"-1" is negative'],
  [k.list(...ALL, k.pod("web/c", "n1", k.box("1e12"))), "Pod web/c: cpu: This is past the limit"],
  [k.list(...ALL, k.nodeSample("n1", "1e12")), "NodeMetrics n1: cpu: This is past the limit"],
  [k.list(...ALL, k.quota("web/q", { ["k".repeat(3_000)]: "1" })), "ResourceQuota web/q: entries.0.key"],
  [k.list(...ALL, k.pod("web/c", "n1", k.box(), { spec: { priorityClassName: "\0" } })), "Pod web/c: spec.priorityClassName"],
  [k.list(...PODS), "There is no node here"],
  [{ ...k.list(...ALL), metadata: { continue: "more" } }, "only one page of a list"],
  [k.list(...ALL, { metadata: {} }), "Object 5 is not a Kubernetes object"],
])("a fault is named with its place: %#", (value, message) => {
  const { mirror, said } = read([json(value)]);
  expect([mirror, said]).toEqual([{}, expect.stringContaining(message)]);
});

test("what Kubernetes could not have written is still read into what can be stored", () => {
  const odd = k.pod("web/c", "n1", k.box(), { spec: { nodeSelector: { disk: "\0" } } });
  const objects = [
    { ...NODES[0], apiVersion: { toString: 1 } },
    odd,
    k.quota("web/q", { cpu: "1e999" }),
  ];
  expect(read([json(k.list(...objects))]).mirror).toMatchObject({
    nodes: [{ name: "n1" }],
    shapes: [{ traits: { unmodelled: ["its node affinity"] } }],
    roles: [{ quotas: [], namespace: { quotas: [{ entries: [{ hard: Number.MAX_VALUE }] }] } }],
  });
});

test("a long run of blank lines is read in one pass, and a key may not come twice", () => {
  const text = `${yaml(NODES[0])}---${"\n".repeat(200_000)}`;
  expect(read([text]).mirror).toMatchObject({ nodes: [{ name: "n1" }] });
  expect(read([`${yaml(NODES[0])}status: {}`]).said).toContain("Map keys must be unique");
});

test("a fault of syntax never quotes the text around it", () => {
  const { said } = read([json(k.list(...ALL)).replace('"A"', "hunter2")]);
  expect(said).toMatch(/^Object 3 is not valid JSON/);
  expect(said).not.toContain("hunter2");
});

test("an unquoted hash stays text, and another platform's label does not make a file ours", () => {
  const text = yaml(
    k.list(k.node("n1", "8", { metadata: { labels: { commit: "HASH" } } })),
  ).replace("HASH", "12e4567");
  expect(read([text]).mirror).toMatchObject({ nodes: [{ labels: { commit: "12e4567" } }] });
  expect(read([text.replace("12e4567", "*hunter2")]).said).toMatch(
    /^Object 1 is not valid YAML(?!.*hunter2)/,
  );
  expect(kindOf("f", Buffer.from(json({ id: "/app", labels: { apiVersion: "v1" } })))).toBe(
    "other-json",
  );
});

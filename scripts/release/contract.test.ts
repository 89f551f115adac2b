import { Command, Option } from "commander";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { openApiDocument } from "@/lib/server/http/openapi";
import { breaksOf, contractOf } from "./contract";
import { Comparison } from "./schema-breaks";
import { commandLine } from "./surface";

const [text, count] = [z.string(), z.number()];
const fields = (shape) => z.strictObject(shape);
const tagged = (...shapes) =>
  z.discriminatedUnion(
    "type",
    shapes.map(([type, shape]) => fields({ type: z.literal(type), ...shape })),
  );

// The change, the schema before and after it, and what it breaks in a request and in a reply.
// prettier-ignore
test.each([
  ["a description", text, text.describe("More"), [], []],
  ["an optional field", fields({}), fields({ a: text.optional() }), [], []],
  ["a required field", fields({}), fields({ a: text }), ["x.a is now required"], []],
  ["a field made optional", fields({ a: text }), fields({ a: text.optional() }), [], ["x.a may now be left out"]],
  ["a field removed", fields({ a: text }), fields({}), ["x.a is gone"], ["x.a is gone"]],
  ["null allowed", text, text.nullable(), [], ["x may now be null"]],
  ["null no longer allowed", text.nullable(), text, ["x can no longer be null"], []],
  ["fractions allowed", z.int(), count, [], ["x may now be number"]],
  ["only whole numbers", count, z.int(), ["x can no longer be number"], []],
  ["another type of item", z.array(text), z.array(count), ["x[] can no longer be string"], ["x[] can no longer be string", "x[] may now be number"]],
  ["a map's values", z.record(text, text.or(count)), z.record(text, count), ["x[] can no longer be string"], ["x[] can no longer be string"]],
  ["a map's keys", z.record(text, text), z.record(text.max(3), text), ["x[] had maxLength unset, and now 3"], []],
  ["unknown fields refused", z.object({}), fields({}), ["x[] is gone"], []],
  ["a value added", z.literal("a"), z.enum(["a", "b"]), [], []],
  ["a value removed", z.enum(["a", "b"]), z.literal("a"), ['x can no longer be "b"'], ['x can no longer be "b"']],
  ["only named values", text, z.enum(["a"]), ["x now takes only a"], []],
  ["wider bounds", count.min(1).max(5), count.min(0), [], []],
  ["narrower bounds", count.min(0).max(5), count.min(1).max(4), ["x had minimum 0, and now 1", "x had maximum 5, and now 4"], []],
  ["a pattern added", text, text.regex(/a/), ['x had pattern unset, and now "a"'], []],
  ["a format dropped", text.meta({ format: "date" }), text, [], ['x had format "date", and now unset']],
  ["a default changed", count.default(1), count.default(2), ["x had default 1, and now 2"], []],
  ["a command added, in front", tagged(["a"], ["b"]), tagged(["c", { n: count }], ["a"], ["b"]), [], []],
  ["a command removed", tagged(["a"], ["b"]), tagged(["a"], ["c"]), ["x(b) is gone"], ["x(b) is gone"]],
  ["a field moved to another command", tagged(["a", { n: count.optional() }], ["b"]), tagged(["a"], ["b", { n: count.optional() }]), ["x(a).n is gone"], ["x(a).n is gone"]],
])("%s", (_, was, is, inRequest, inReply) => {
  const breaks = (direction, io) =>
    new Comparison(direction).breaks(z.toJSONSchema(was, { io }), z.toJSONSchema(is, { io }), "x");
  expect([breaks("takes", "input"), breaks("gives", "output")]).toEqual([inRequest, inReply]);
});

describe("in the API's own document", () => {
  const document = JSON.stringify(openApiDocument());
  const [NODES, CHANGES] = ["nodes", "changes"].map((last) => `/api/v1/clusters/{id}/${last}`);
  const nodesTake = "GET /api/v1/clusters/{}/nodes request";

  function breaksAfter(edit) {
    const edited = JSON.parse(document);
    edit(edited.paths, edited.components.schemas);
    return breaksOf(contractOf(JSON.parse(document)), contractOf(edited));
  }

  // prettier-ignore
  test.each([
    [`${nodesTake} is gone`, (paths) => delete paths[NODES]],
    [`${nodesTake}.query.format is gone`, (paths) => paths[NODES].get.parameters.pop()],
    [`${nodesTake}.query.format is now required`, (paths) => (paths[NODES].get.parameters.at(-1).required = true)],
    ["GET /api/v1/clusters/{}/nodes 200 application/json.items[].agentId is gone", (_, { Node }) => delete Node.properties.agentId],
    ["POST /api/v1/clusters/{}/changes 200 application/json is gone", (paths) => delete paths[CHANGES].post.responses[200]],
    ["POST /api/v1/clusters/{}/changes request.body.application/json.commands[](putNode) is gone", (paths) => paths[CHANGES].post.requestBody.content["application/json"].schema.properties.commands.items.oneOf.shift()],
  ])("%s", (line, edit) => expect(breaksAfter(edit)).toContain(line));

  test("a new route, parameter and field, and a renamed part of a path, break nothing", () => {
    const breaks = breaksAfter((paths, { Node }) => {
      paths["/api/v1/more"] = paths[CHANGES];
      Node.properties.more = { type: "string" };
      Node.required.push("more");
      const { parameters } = paths[NODES].get;
      parameters.push({ in: "query", name: "more", schema: { type: "string" } });
      parameters[0].name = "cluster";
      paths[NODES.replace("{id}", "{cluster}")] = paths[NODES];
      delete paths[NODES];
    });
    expect(breaks).toEqual([]);
  });
});

describe("on the command line", () => {
  function contractWith(build) {
    const program = new Command("app");
    build(program.command("get"));
    return { takes: commandLine(program), gives: {} };
  }
  const flag = (flags) => new Option(flags);

  // prettier-ignore
  test.each([
    [(get) => get, (get) => get.name("list"), ["app get is gone"]],
    [(get) => get, (get) => get.name("list").alias("get").argument("[file]").option("--more"), []],
    [(get) => get, (get) => get.argument("<file>"), ["app get.argument 1 is now required"]],
    [(get) => get.argument("<file...>"), (get) => get.argument("<file>"), ["app get.argument 1 had maxItems unset, and now 1"]],
    [(get) => get.option("-a, --all"), (get) => get.option("--all"), ["app get.-a is gone"]],
    [(get) => get.option("--all"), (get) => get.option("--all <what>"), ["app get.--all can no longer be boolean"]],
    [(get) => get.option("--as <form>"), (get) => get.requiredOption("--as <form>"), ["app get.--as is now required"]],
    [(get) => get.addOption(flag("--as <form>").choices(["a", "b"])), (get) => get.addOption(flag("--as <form>").choices(["a", "c"])), ['app get.--as can no longer be "b"']],
    [(get) => get.option("--a").option("--b"), (get) => get.option("--a").addOption(flag("--b").conflicts("a")), ["app get no longer takes --a with --b"]],
    [(get) => get.option("--a"), (get) => get.option("--a").addOption(flag("--b").conflicts("a")), []],
  ])("change %#", (was, is, breaks) => {
    expect(breaksOf(contractWith(was), contractWith(is))).toEqual(breaks);
  });
});

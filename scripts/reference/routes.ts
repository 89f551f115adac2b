import { API_ROOT } from "@/lib/model/paths";
import { STATUS_BY_CODE } from "@/lib/model/refusal";
import { openApiDocument } from "@/lib/server/http/openapi";
import { choicesOf, fieldTable, namesOf, NOTATION, type Schema } from "./fields";
import { code, linkTo, table } from "./markdown";

type Content = Readonly<Record<string, { readonly schema: Schema }>>;

interface Parameter {
  readonly in: string;
  readonly name: string;
  readonly required?: boolean;
  readonly description?: string;
  readonly schema: Schema;
}

interface Operation {
  readonly summary: string;
  readonly parameters?: readonly Parameter[];
  readonly requestBody?: { readonly content: Content };
  readonly responses: Readonly<Record<string, { readonly content?: Content }>>;
}

type Paths = Readonly<Record<string, Readonly<Record<string, Operation>>>>;

const CLUSTER = `${API_ROOT}/clusters/{id}`;
const JSON_TYPE = "application/json";

/** With each `$ref` replaced by what it names. A shared one is the same object, so cycles do no harm. */
function resolvedPaths(): Paths {
  const document = openApiDocument() as { components: { schemas: Record<string, Schema> } };
  const references: Schema[] = [];
  const copy = JSON.parse(JSON.stringify(document), (_, value: Schema | null) => {
    if (value?.$ref) references.push(value);
    return value;
  }) as typeof document & { paths: Paths };
  for (const reference of references) {
    const name = reference.$ref?.split("/").at(-1) ?? "";
    Object.assign(reference, { ...copy.components.schemas[name], ...reference });
  }
  return copy.paths;
}

function parameterTable(noun: string, place: string, { parameters = [] }: Operation): string {
  const here = parameters.filter((parameter) => parameter.in === place);
  return fieldTable(noun, {
    properties: Object.fromEntries(
      here.map(({ name, description, schema }) => [name, { description, ...schema }]),
    ),
    required: here.filter(({ required }) => required).map(({ name }) => name),
  });
}

/** Each table of what it takes, after the words for that. */
function inputsOf(operation: Operation): [noun: string, fields: string][] {
  const bodies = Object.entries(operation.requestBody?.content ?? {}).flatMap(
    ([type, { schema }]) =>
      (schema.properties ? [schema] : choicesOf(schema)).map((body, at): [string, string] => {
        const noun = type === JSON_TYPE ? "JSON" : "multipart form";
        return [noun, fieldTable(`${at > 0 ? "Or in" : "In"} the ${noun}`, body)];
      }),
  );
  return [
    ["query", parameterTable("In the query", "query", operation)],
    ["headers", parameterTable("Header", "header", operation)],
    ...bodies,
  ];
}

function shapeOf(schema: Schema): string {
  const { items, next, ...others } = schema.properties ?? {};
  const isPage = items?.items && next && Object.keys(others).length === 0;
  if (isPage) return `a page of ${shapeOf(items.items)}`;
  const names = namesOf(schema);
  return names.length > 0 ? code(`{${names.join(", ")}}`) : "JSON";
}

function repliesOf({ responses }: Operation): string[] {
  return Object.entries(responses)
    .filter(([status]) => status !== "default")
    .map(([status, { content = {} }]) => {
      const shapes = Object.entries(content).map(([type, { schema }]) =>
        type === JSON_TYPE ? shapeOf(schema) : code(type),
      );
      return `Replies ${status}${shapes.length > 0 ? ` with ${shapes.join(" or ")}` : ""}.`;
    });
}

function errorTable(): string {
  const codes = Object.entries(STATUS_BY_CODE);
  return table(
    ["Status", "`code`"],
    [...new Set(Object.values(STATUS_BY_CODE))].map((status) => [
      String(status),
      codes.flatMap(([name, its]) => (its === status ? [code(name)] : [])).join(", "),
    ]),
  );
}

export function routesPage(): string[] {
  const routes = Object.entries(resolvedPaths())
    .map(([path, operations]) => ({ path: path.replace(CLUSTER, "C"), operations }))
    .sort((one, other) => (one.path < other.path ? -1 : 1))
    .flatMap(({ path, operations }) =>
      Object.entries(operations).map(([method, operation]) => ({
        title: code(`${method.toUpperCase()} ${path}`),
        operation,
      })),
    );
  const firstToTake = new Map<string, string>();
  const sections = routes.flatMap(({ title, operation }) => {
    const sentences = [`${operation.summary}.`];
    const tables: string[] = [];
    for (const [noun, fields] of inputsOf(operation).filter(([, fields]) => fields)) {
      const first = firstToTake.get(fields);
      if (first) sentences.push(`Takes the ${noun} of ${linkTo(first)}.`);
      else {
        firstToTake.set(fields, title);
        tables.push(fields);
      }
    }
    return [`### ${title}`, [...sentences, ...repliesOf(operation)].join(" "), ...tables];
  });
  return [
    "# Routes",
    `\`C\` is ${code(CLUSTER)}. [The API](../api.md) has the conventions and examples. \`GET ${API_ROOT}/openapi.json\` describes the replies in full.`,
    `${NOTATION} A query or a form writes yes and no as the text \`true\` and \`false\`.`,
    table(
      ["Route", "For"],
      routes.map(({ title, operation }) => [linkTo(title), operation.summary]),
    ),
    "## Refusals",
    errorTable(),
    "## Each route",
    ...sections,
  ];
}

/** What programs are written against, as named schemas, so that one comparison guards all of it. */
import { Comparison, type Definitions, type Direction, type Schema } from "./schema-breaks";

export interface Contract extends Record<Direction, Record<string, Schema>> {
  readonly definitions?: Definitions;
}

type Content = Readonly<Record<string, { readonly schema: Schema }>>;

interface Operation {
  readonly parameters?: { in: string; name: string; required?: boolean; schema: Schema }[];
  readonly requestBody?: { readonly required?: boolean; readonly content: Content };
  readonly responses: Readonly<Record<string, { readonly content?: Content }>>;
}

export interface OpenApi {
  readonly paths: Readonly<Record<string, Readonly<Record<string, Operation>>>>;
  readonly components?: { readonly schemas?: Definitions };
}

export interface Member {
  readonly name: string;
  readonly schema: Schema;
  readonly required?: boolean;
}

export function objectOf(members: readonly Member[]): Schema {
  return {
    properties: Object.fromEntries(members.map(({ name, schema }) => [name, schema])),
    required: members.flatMap(({ name, required }) => (required ? [name] : [])),
  };
}

/** A parameter of the path goes by its position, since its name is never sent. */
function requestOf(path: string, { parameters = [], requestBody }: Operation): Schema {
  const inPath = path.match(/(?<=\{)\w+/g) ?? ([] as string[]);
  const members = parameters.map(({ in: place, name, ...rest }) => ({
    name: `${place}.${place === "path" ? inPath.indexOf(name) + 1 : name}`,
    ...rest,
  }));
  if (!requestBody) return objectOf(members);
  const types = Object.entries(requestBody.content).map(([name, type]) => ({ name, ...type }));
  const body = { name: "body", schema: objectOf(types), required: requestBody.required };
  return objectOf([...members, body]);
}

export function contractOf({ paths, components }: OpenApi): Contract {
  const contract: Contract = { takes: {}, gives: {}, definitions: components?.schemas };
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      const route = `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, "{}")}`;
      contract.takes[`${route} request`] = requestOf(path, operation);
      for (const [status, { content = {} }] of Object.entries(operation.responses)) {
        for (const [type, { schema }] of Object.entries(content))
          contract.gives[`${route} ${status} ${type}`] = schema;
      }
    }
  }
  return contract;
}

/** One line for each promise of `released` that `present` does not keep. */
export function breaksOf(released: Contract, present: Contract): string[] {
  return (["takes", "gives"] as const).flatMap((direction) => {
    const comparison = new Comparison(direction, released.definitions, present.definitions);
    return Object.entries(released[direction]).flatMap(([name, was]) => {
      const is = present[direction][name];
      return is ? comparison.breaks(was, is, name) : [`${name} is gone`];
    });
  });
}

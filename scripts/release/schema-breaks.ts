/** What one JSON Schema breaks of an earlier one's promises. It errs towards reporting a change. */
import { isDeepStrictEqual as isSame } from "node:util";

export interface Schema {
  readonly $ref?: string;
  readonly type?: string | readonly string[];
  readonly const?: unknown;
  readonly enum?: readonly unknown[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema | boolean;
  readonly propertyNames?: Schema;
  readonly items?: Schema;
  readonly anyOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  /** Ours, for flags: pairs of properties that may not come together. */
  readonly conflicts?: readonly (readonly string[])[];
  readonly [keyword: string]: unknown;
}

/** What Apportion takes may only widen. What it gives may only gain fields and named values. */
export type Direction = "takes" | "gives";

/** The schemas that a `$ref` can name. */
export type Definitions = Readonly<Record<string, Schema>>;

const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const STRUCTURE = ["type", "const", "enum", "properties", "required", "conflicts"];
const NESTED = ["items", "propertyNames", "additionalProperties"] as const;
const ANNOTATIONS = ["$schema", "title", "description", "examples", "deprecated", "readOnly"];
const NOT_A_RULE = new Set([...STRUCTURE, ...NESTED, ...ANNOTATIONS]);

/** The plain schemas that a reference, a union or a list of types comes to. */
function variantsOf(schema: Schema, definitions: Definitions): Schema[] {
  const { $ref, anyOf, oneOf, ...rest } = schema;
  const named = $ref && definitions[$ref.replace(/.*\//, "")];
  if ($ref && !named) throw new Error(`There is no schema ${$ref}.`);
  const parts = named ? [named] : (anyOf ?? oneOf);
  if (parts) return parts.flatMap((part) => variantsOf({ ...part, ...rest }, definitions));
  return [rest.type].flat().map((type) => ({ ...rest, type }));
}

function valuesOf(schema: Schema): readonly unknown[] | undefined {
  return "const" in schema ? [schema.const] : schema.enum;
}

function holds(outer: Schema, inner: Schema): boolean {
  const isNumeric = outer.type === "number" && inner.type === "integer";
  return outer.type === undefined || outer.type === inner.type || isNumeric;
}

/** The constant property that tells a variant from the others, such as a command's `type`. */
function tagOf({ properties = {} }: Schema): [string, unknown] | undefined {
  const [name, property] = Object.entries(properties).find(([, one]) => "const" in one) ?? [];
  return name === undefined ? undefined : [name, property?.const];
}

function carries({ properties }: Schema, [name, value]: [string, unknown]): boolean {
  const property = properties?.[name];
  return property !== undefined && (valuesOf(property)?.includes(value) ?? true);
}

/** A rule that is not a bound, such as a pattern, may be dropped but neither added nor changed. */
function isLooser(keyword: string, was: unknown, is: unknown): boolean {
  if (isSame(was, is)) return true;
  if (keyword === "default") return was === undefined;
  if (UPPER_BOUNDS.includes(keyword)) return is === undefined || Number(is) >= Number(was);
  if (LOWER_BOUNDS.includes(keyword)) return is === undefined || Number(is) <= Number(was);
  return is === undefined;
}

export class Comparison {
  constructor(
    private readonly direction: Direction,
    private readonly oldDefinitions: Definitions = {},
    private readonly newDefinitions: Definitions = {},
  ) {}

  /** One line for each, beginning with its place below `at`. */
  breaks(was: Schema, is: Schema, at: string): string[] {
    const olds = variantsOf(was, this.oldDefinitions);
    const news = variantsOf(is, this.newDefinitions);
    const lost = olds.flatMap((old) => this.ofVariant(old, news, at, olds.length > 1));
    if (this.direction === "takes") return lost;
    const strange = news.filter((next) => !olds.some((old) => holds(old, next)));
    return [...lost, ...strange.map(({ type = "anything" }) => `${at} may now be ${type}`)];
  }

  /** A variant is kept if any new one keeps it. Otherwise the nearest says what is wrong. */
  private ofVariant(was: Schema, news: Schema[], at: string, isOneOfMany: boolean): string[] {
    const tag = isOneOfMany ? tagOf(was) : undefined;
    const place = tag ? `${at}(${String(tag[1])})` : at;
    const [nearest] = news
      .filter((is) => holds(is, was) || (this.direction === "gives" && holds(was, is)))
      .filter((is) => !tag || carries(is, tag))
      .map((is) => [...this.ofValues(was, is, place), ...this.ofMembers(was, is, place)])
      .sort((one, two) => one.length - two.length);
    if (nearest) return nearest;
    if (this.direction === "gives" && was.type === "null") return [];
    return [tag ? `${place} is gone` : `${at} can no longer be ${String(was.type ?? "anything")}`];
  }

  private ofValues(was: Schema, is: Schema, at: string): string[] {
    const [old, next] = [valuesOf(was), valuesOf(is)];
    const gone = old?.filter((value) => next && !next.some((one) => isSame(one, value))) ?? [];
    const found = gone.map((value) => `${at} can no longer be ${JSON.stringify(value)}`);
    const changed = (keyword: string): string =>
      `${at} had ${keyword} ${JSON.stringify(was[keyword]) ?? "unset"}, and now ${JSON.stringify(is[keyword]) ?? "unset"}`;
    if (this.direction === "gives")
      return was.format && was.format !== is.format ? [...found, changed("format")] : found;
    if (next && !old) found.push(`${at} now takes only ${next.join(", ")}`);
    const tightened = Object.keys({ ...was, ...is }).filter(
      (keyword) => !NOT_A_RULE.has(keyword) && !isLooser(keyword, was[keyword], is[keyword]),
    );
    return [...found, ...tightened.map(changed)];
  }

  private ofMembers(was: Schema, is: Schema, at: string): string[] {
    const found = Object.entries(was.properties ?? {}).flatMap(([name, old]) => {
      const next = is.properties?.[name];
      return next ? this.breaks(old, next, `${at}.${name}`) : [`${at}.${name} is gone`];
    });
    for (const keyword of NESTED) {
      const [old = true, next = true] = [was[keyword], is[keyword]];
      if (old === false || (old === true && next === true)) continue;
      const [from, to] = [old, next].map((one) => (one instanceof Object ? one : {}));
      if (next !== false) found.push(...this.breaks(from ?? {}, to ?? {}, `${at}[]`));
      else if (this.direction === "takes" || old !== true) found.push(`${at}[] is gone`);
    }
    const [old = [], next = []] = [was.required, is.required];
    if (this.direction === "gives") {
      const unsure = old.filter((name) => is.properties?.[name] && !next.includes(name));
      return [...found, ...unsure.map((name) => `${at}.${name} may now be left out`)];
    }
    const conflicts = (is.conflicts ?? [])
      .filter((pair) => pair.every((name) => was.properties?.[name]))
      .filter((pair) => !was.conflicts?.some((known) => isSame(known, pair)));
    return [
      ...found,
      ...next.filter((name) => !old.includes(name)).map((name) => `${at}.${name} is now required`),
      ...conflicts.map((pair) => `${at} no longer takes ${pair.join(" with ")}`),
    ];
  }
}

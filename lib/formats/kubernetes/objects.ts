/** The objects in a file of JSON or YAML, as its text comes. */
import { isScalar, parseDocument, visit } from "yaml";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import { membersOf } from "../documents";
import { faultOf } from "../report";
import type { Piece, Splitter } from "./pieces";
import { JsonSplitter } from "./split-json";
import { YamlSplitter } from "./split-yaml";

export interface Found {
  readonly kind: string;
  readonly object: Readonly<Record<string, unknown>>;
}

function refuse(message: string): never {
  throw new Refusal("invalid", `${message}.`);
}

/** "Pod web/api-0", with the field and the cause of a refusal. */
export function faultIn({ kind, object }: Found, error: unknown): string {
  if (!isRefusal(error)) throw error;
  const { namespace, name } = membersOf(object.metadata);
  const title = [namespace, name].filter((part) => typeof part === "string").join("/");
  return `${[kind, title].filter(Boolean).join(" ")}: ${faultOf(error)}`;
}

function parseYaml(text: string): unknown {
  const document = parseDocument(text, { logLevel: "error", merge: true, uniqueKeys: false });
  if (document.errors[0]) throw document.errors[0];
  visit(document, {
    // The parser's own check compares each key with every other.
    Map(_key, { items }) {
      const keys = items.map(({ key }) => (isScalar(key) ? key.value : key));
      if (new Set(keys).size < keys.length) throw new Error("Map keys must be unique");
    },
    // A hash such as 12e4567 is no number to Go, which so leaves it unquoted.
    Scalar(_key, scalar) {
      if (typeof scalar.value === "number" && !Number.isFinite(scalar.value))
        scalar.value = scalar.source;
    },
  });
  return document.toJS();
}

/** Each method throws a refusal once the text can be read no further. */
export class ObjectReader {
  private splitter: Splitter | undefined;
  private count = 0;

  *push(text: string): Generator<Found> {
    if (!this.splitter && text.trim() === "") return;
    this.splitter ??= /^\s*[[{]/.test(text) ? new JsonSplitter() : new YamlSplitter();
    for (const piece of this.splitter.push(text)) yield* this.objectIn(piece);
    if (this.splitter.held > LIMITS.objectCharacters) {
      throw new Refusal(
        "too-large",
        `Object ${this.count + 1} is past the limit of ${formatNumber(LIMITS.objectCharacters)} characters.`,
      );
    }
  }

  *end(): Generator<Found> {
    for (const piece of this.splitter?.end() ?? []) yield* this.objectIn(piece);
  }

  private parsed(text: string, place: string): unknown {
    const isJson = this.splitter instanceof JsonSplitter;
    try {
      return isJson ? JSON.parse(text) : parseYaml(text);
    } catch (error) {
      // The parsers go on to quote the text, which may hold a secret.
      const [cause] = (error as Error).message.split(/,? ?["\n]|: | at line | in JSON|, \.\.\./);
      return refuse(`${place} is not valid ${isJson ? "JSON" : "YAML"}: ${cause}`);
    }
  }

  private *objectIn({ text, before, isCut }: Piece): Generator<Found> {
    const refuseCut = (): never =>
      refuse(
        `The file ends after ${formatNumber(this.count)} objects, within its list. Save it again, whole`,
      );
    if (isCut) refuseCut();
    const place =
      before === undefined && this.count > 0
        ? `The text around object ${this.count}`
        : `Object ${this.count + 1}`;
    const value = this.parsed(text, place);
    const object = membersOf(value);
    // The API's own lists give the kind once, at their top.
    const kind = object.kind ?? /"?kind"?\s*:\s*"?(\w+)List\b/.exec(before ?? "")?.[1];
    if (
      before === undefined &&
      (Array.isArray(value) ? this.splitter instanceof JsonSplitter : "items" in object)
    ) {
      if (membersOf(object.metadata).continue)
        refuse("This is only one page of a list. Save all of it, as kubectl get does");
      // kubectl writes the kind last, so YAML that lacks it was cut short.
      if (this.splitter instanceof YamlSplitter && kind === undefined) refuseCut();
      if (
        this.splitter instanceof YamlSplitter &&
        Array.isArray(object.items) &&
        object.items.length > 0
      )
        refuse("Write each of the items on lines of its own, as kubectl does");
      return;
    }
    if (typeof kind !== "string") refuse(`${place} is not a Kubernetes object, as it has no kind`);
    this.count++;
    yield { kind, object };
  }
}

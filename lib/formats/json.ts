/** JSON from outside. `JSON.parse` and the schemas cannot pause, so sizes are checked before them. */
import { type ParseErrorCode, printParseErrorCode } from "jsonc-parser";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { type Place, Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";

const CHARACTERS_PER_STEP = 64 * 1024;

/** The most that V8 takes for one value: an empty object, and its place in a list. */
const BYTES_PER_VALUE = 64;

function tooMuch(most: number, what: string, place?: Place): Refusal {
  return new Refusal(
    "too-large",
    `This is past the limit of ${formatNumber(most)} ${what}.`,
    place,
  );
}

function* countValues(text: string): Steps<number> {
  const { jsonDepth, jsonKeysPerObject, jsonValues } = LIMITS;
  const outerKeys: number[] = [];
  let [values, keys, inString] = [0, 0, false];
  for (let at = 0; at < text.length;) {
    for (const end = Math.min(text.length, at + CHARACTERS_PER_STEP); at < end; at++) {
      const character = text[at];
      if (character === '"') inString = !inString;
      else if (inString) at += character === "\\" ? 1 : 0;
      else if (character === ",") values++;
      else if (character === "]" || character === "}") keys = outerKeys.pop() ?? 0;
      else if (character === ":") {
        if (++keys > jsonKeysPerObject) throw tooMuch(jsonKeysPerObject, "keys in one object");
      } else if (character === "[" || character === "{") {
        if (outerKeys.push(keys) > jsonDepth) throw tooMuch(jsonDepth, "levels of JSON");
        keys = 0;
        values++;
      }
    }
    if (values > jsonValues) throw tooMuch(jsonValues, "values of JSON");
    yield;
  }
  return values;
}

/** `reserve` is told how many bytes of memory the result may take, and can refuse. */
export function* parseJson(text: string, reserve: (bytes: number) => void): Steps<unknown> {
  reserve((yield* countValues(text)) * BYTES_PER_VALUE + text.length);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal("invalid", `This is not valid JSON: ${(error as Error).message}.`);
  }
}

export function syntaxProblem(code: ParseErrorCode): string {
  const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
  return `This is not valid JSON: ${cause.toLowerCase()}`;
}

/** A schema lists every fault that it finds, which in a list of millions would fill the heap. */
export function requireSmallRecord(record: unknown, place?: Place): void {
  const values = [record];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
    if (values.length + members.length > LIMITS.valuesPerRecord) {
      throw tooMuch(LIMITS.valuesPerRecord, "values in one command or record", place);
    }
    values.push(...members);
  }
}

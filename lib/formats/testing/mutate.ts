/** Damages a sound text a little, so that it still gets deep into its reader. */
import type { Random } from "@/lib/engine/testing/random";

// prettier-ignore
const NUMBERS = [
  "0", "-0", "-1", "1", "2", "0.5", "0.0004", "1e-9", "1e15", "1e21", "1e308", "1e999", "007", "1,5",
  "65536", "2147483648", "999999999999", "9007199254740993", "9".repeat(400),
];

// prettier-ignore
const WORDS = [
  "", " ", "*", ".", "..", "/", "a/b", "a//b", "-a", "a b", "__proto__", "constructor", "toString",
  "length", "null", "true", "NaN", "Infinity", "unlimited", "everyNode", "cpu", "gpu", "pods", "ports",
  "8Ei", "1n", "500m", "[Count]", "0000-01-01T00:00:00Z", "9999-12-31T23:59:59-14:00", "İß", "😀",
  "\\u0000", "\\ud800", "x".repeat(250), "x".repeat(3_000), "a/".repeat(20),
];

// prettier-ignore
const MARKS = [
  ..."\"'\\,;:|=#&*!^()[]{}<>-\t\n\r\0\uFEFF\u2028",
  "\n---\n", "&a ", "*a ", "<<: ", "!!binary ", "? ", "<!--", "<![CDATA[", "&#0;", "&&",
];

const VALUES = [
  undefined,
  null,
  true,
  [],
  {},
  [[]],
  [null],
  [{}],
  { toString: 1 },
  { length: 1e9 },
];

type Mutation = (text: string, random: Random) => string;

function replacing(pattern: RegExp, by: (found: string, all: string[], random: Random) => string) {
  return (text: string, random: Random) => {
    const matches = [...text.matchAll(pattern)];
    if (matches.length === 0) return text;
    const { 0: found, index } = random.pick(matches);
    const all = matches.map(([one]) => one);
    return text.slice(0, index) + by(found, all, random) + text.slice(index + found.length);
  };
}

const NUMBER = /\d+(\.\d+)?/g;
const WORD = /[\w./*-]+/g;
/** A line, an XML element without children, or a JSON object without objects. */
const PART = /<\w[^<>]*\/>|\{[^{}]*\},?|^.*\n/gm;

const ofText: readonly Mutation[] = [
  replacing(NUMBER, (_found, _all, random) => random.pick(NUMBERS)),
  replacing(NUMBER, (_found, _all, random) => random.pick(NUMBERS)),
  replacing(WORD, (_found, _all, random) => random.pick(WORDS)),
  replacing(WORD, (_found, all, random) => random.pick(all)),
  replacing(PART, (found, all, random) => random.pick(["", found + found, random.pick(all)])),
  replacing(/[^]/g, (found, _all, random) => random.pick(["", random.pick(MARKS) + found])),
  replacing(/[^]{1,3}/g, (found, _all, random) => random.pick([found, ...MARKS]).repeat(5_000)),
  (text, random) => text.slice(0, random.between(0, text.length)),
  // Everywhere at once, so that what refers to a name still does.
  (text, random) => text.replaceAll(random.pick(text.match(WORD) ?? [""]), random.pick(WORDS)),
];

type Holder = Record<string, unknown>;

function placesIn(value: unknown): [Holder, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, member]): [Holder, string][] => [
    [value as Holder, key],
    ...placesIn(member),
  ]);
}

const ofJson: Mutation = (text, random) => {
  const document: unknown = JSON.parse(text);
  const places = placesIn(document);
  const [[holder, key], [other, otherKey]] = [random.pick(places), random.pick(places)];
  const value = random.pick([
    random.pick(VALUES),
    random.pick(WORDS),
    Number(random.pick(NUMBERS)),
    structuredClone(other[otherKey]),
  ]);
  holder[key] = value;
  return JSON.stringify(document, null, 1);
};

export function mutated(sample: string, random: Random): string {
  let text = /^[[{]\s*["{]/.test(sample) && random.chance(0.5) ? ofJson(sample, random) : sample;
  while (text === sample || random.chance(0.25)) text = random.pick(ofText)(text, random);
  return text;
}

export function mutatedBytes(sample: Uint8Array, random: Random): Buffer {
  const bytes = Buffer.from(sample);
  do {
    bytes[random.between(0, bytes.length - 1)] = random.pick([0, 255, random.between(0, 255)]);
  } while (random.chance(0.5));
  return random.chance(0.1) ? bytes.subarray(0, random.between(0, bytes.length)) : bytes;
}

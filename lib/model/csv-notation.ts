/** What the tables' CSV exports write and the importer must read alike. */
import type { Labels } from "./records";
import type { Parsed } from "./refusal";

/** Ends the header of a column that is worked out from others, and so is never imported. */
export const COMPUTED_MARK = "[computed]";

/** Quoted as in JSON where it holds a separator, or spacing that reading a cell would tidy away. */
function labelPart(text: string): string {
  if (!/^ | $|[;,="\u200B]|[^\S ]/.test(text)) return text;
  return JSON.stringify(text).replace(
    /[^\S ]|\u200B/g,
    (space) => `\\u${space.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** `rack=r1; zone=a`. */
export function formatLabels(labels: Labels): string {
  return Object.entries(labels)
    .map(([key, value]) => `${labelPart(key)}=${labelPart(value)}`)
    .join("; ");
}

const PART = String.raw`( *"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*" *|[^;,="\n]*)`;
const PAIR = new RegExp(String.raw`${PART}=${PART}(?:[;,\n][;,\s]*|$)`, "gy");

function readPart(part: string): string {
  return part.includes('"') ? (JSON.parse(part) as string) : part.trim();
}

/** Pairs may also be separated by commas, as kubectl prints them, or by line breaks. */
export function parseLabels(text: string): Parsed<Labels> {
  const labels = new Map<string, string>();
  let end = 0;
  for (const [pair, written = "", value = ""] of text.matchAll(PAIR)) {
    const key = readPart(written);
    if (labels.has(key)) return { ok: false, problem: `The label "${key}" is given twice` };
    labels.set(key, readPart(value));
    end += pair.length;
  }
  if (end === text.length) return { ok: true, value: Object.fromEntries(labels) };
  return {
    ok: false,
    problem: `Write labels as rack=r1; zone=a, with quotes around a value that holds ; , or =`,
  };
}

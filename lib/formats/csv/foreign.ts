/** Names the files that get uploaded in place of a CSV. */

const SAVE_AS_CSV = 'Save each sheet as "CSV UTF-8" and upload those';

const SIGNATURES: readonly (readonly [RegExp, string])[] = [
  [/^PK\x03\x04/, `a zip archive or a workbook (.xlsx, .ods), not CSV. ${SAVE_AS_CSV}`],
  [/^\xD0\xCF\x11\xE0/, `an Excel workbook (.xls), not CSV. ${SAVE_AS_CSV}`],
  [/^\x1F\x8B/, "a gzip archive, not CSV. Unpack it and upload what is inside"],
  [/^%PDF-/, "a PDF, not CSV. Export the table as CSV"],
];

const OPENINGS: readonly (readonly [RegExp, string])[] = [
  [/^\s*(\{\s*["}]|\[\s*[[\]{"])/, "JSON"],
  [/^\s*<(!doctype html|html|table)\b/i, "HTML"],
  [/^\s*<[?!a-z]/i, "XML"],
  [/^(apiVersion|kind): /m, "YAML"],
];

/** Its lines could pass for rows, and its keys for headers. */
const JSON_BELOW = /^[\s[]*\{\s*"[^"\n]+"\s*:/m;

export function foreignBytesProblem(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 8));
  const what = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  return what && `This is ${what}`;
}

export function foreignTextProblem(text: string): string | undefined {
  const start = text.slice(0, 1_000);
  const format = OPENINGS.find(([opening]) => opening.test(start))?.[1];
  if (format) return `This is ${format}, not CSV. Upload a table with a header row`;
  return JSON_BELOW.test(start)
    ? "This is JSON below other text, such as ```. Delete all that is around it"
    : undefined;
}

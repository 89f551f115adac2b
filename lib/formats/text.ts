import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { FileReport } from "./report";

export function countLineBreaks(text: string, from: number, to: number): number {
  let count = 0;
  for (let at = from; at < to; at++) if (text.charCodeAt(at) === 10) count++;
  return count;
}

/** The file as text whose lines end in `\n`, or undefined once it is reported as something else. */
export function readText(
  bytes: Uint8Array,
  report: Pick<FileReport, "error">,
  advice: string = "Save the file with the encoding UTF-8",
): string | undefined {
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, "\n");
  const at = text.search(/[\0\uFFFD]/);
  if (at < 0) return text;
  const found = text[at] === "\0" ? "a NUL character" : "bytes that are not UTF-8 text (U+FFFD)";
  report.error(`This line holds ${found}. ${advice}`, 1 + countLineBreaks(text, 0, at));
  return undefined;
}

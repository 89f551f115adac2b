/** Names and notes are other people's text, and a terminal would obey the controls in them. */

/** Control characters, line separators, and the marks that reorder a line. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** One line, with each control spelled as JSON would, so JSON stays equal under it. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join("\n");
}

export function printableJson(value: unknown): string {
  return `${printableLines(JSON.stringify(value, null, 2))}\n`;
}

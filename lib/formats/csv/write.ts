import Papa from "papaparse";

/** What a spreadsheet would run as a formula, also after spaces and in full-width form. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** Text that a spreadsheet would run gets a leading apostrophe. Numbers are written as they are. */
export function csvLines(rows: (string | number | null)[][]): string {
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;
}

export function writeCsv(header: string[], rows: (string | number | null)[][]): string {
  return csvLines([header, ...rows]);
}

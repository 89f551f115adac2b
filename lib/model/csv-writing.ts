import Papa from "papaparse";

/**
 * What a spreadsheet would run as a formula, also after spaces and in full-width form. Such text
 * counts after apostrophes too, so that a reader can always take exactly one off.
 */
const FORMULA = /^'*(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** Whether the cell starts with the apostrophe that `csvLines` adds. */
export function isEscaped(cell: string): boolean {
  return cell.startsWith("'") && FORMULA.test(cell);
}

/** Text that a spreadsheet would run gets a leading apostrophe. Numbers are written as they are. */
export function csvLines(rows: (string | number | null)[][]): string {
  return `${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;
}

export function writeCsv(header: string[], rows: (string | number | null)[][]): string {
  return csvLines([header, ...rows]);
}

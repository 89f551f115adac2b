/** Limits on the shape of one CSV file. */
export const CSV_LIMITS = {
  columns: 512,
  rowCharacters: 512 * 1024,
  /** Empty ones included: a spreadsheet may save all of its 1,048,576 rows. */
  lines: 2_000_000,
  rowsAboveHeader: 50,
} as const;

/** How many rows are looked at to judge what a column holds. */
export const SAMPLE_ROWS = 1_000;

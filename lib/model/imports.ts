/** What an importer says of the files it was given. */

export interface Diagnostic {
  readonly severity: "error" | "warning" | "info";
  readonly file: string;
  /** From 1, as an editor or a spreadsheet counts. */
  readonly line?: number;
  readonly message: string;
}

export const CSV_KINDS = ["nodes", "roles", "reservations", "workloads"] as const;
export type CsvKind = (typeof CSV_KINDS)[number];

export interface ColumnReading {
  readonly header: string;
  /** Such as "CPU capacity, in thousandths of a core". Null when the column is not used. */
  readonly meaning: string | null;
  /** The first cell that is not empty. */
  readonly example?: string;
}

/** A count of records, with the first few of their names. */
export interface Tally {
  readonly count: number;
  readonly names: readonly string[];
}

/** How one file was understood, and how it differs from the cluster. */
export interface FileReading {
  readonly file: string;
  readonly kind: CsvKind;
  readonly rows: number;
  readonly columns: readonly ColumnReading[];
  readonly added: Tally;
  readonly changed: Tally;
  readonly unchanged: Tally;
  /** In the cluster and not in the file. Removed only when the import asks for that. */
  readonly missing: Tally;
}

import type { Diagnostic, FileReading } from "@/lib/model/imports";
import type { SourcedCommand } from "../commands";

export type DecimalMark = "point" | "comma";
export type DateOrder = "dmy" | "mdy";

interface KeyColumn {
  readonly name: string;
  readonly matches: (header: string) => boolean;
}

export interface CsvOptions {
  /** For a file whose rows need no names: the column by which its header row is known instead. */
  key?: KeyColumn;
  /** The role for workloads and reservations that name none. */
  role?: string;
  /** The header of the column that holds each workload's role. */
  roleColumn?: string;
  /** The machine size of nodes for which the file gives neither CPU nor memory. */
  machine?: Record<string, number | string>;
  removeMissing?: boolean;
  decimal?: DecimalMark;
  dateOrder?: DateOrder;
}

export interface CsvImport {
  /** Empty when any diagnostic is an error. */
  commands: SourcedCommand[];
  diagnostics: Diagnostic[];
  readings: FileReading[];
}

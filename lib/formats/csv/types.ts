import type { Command, CommandInput } from "@/lib/model/commands";
import type { CsvKind, Diagnostic, FileReading } from "@/lib/model/imports";

export interface UploadedFile {
  name: string;
  bytes: Uint8Array;
  /** Unset for a file that is to be known by its headers. */
  kind?: CsvKind;
}

export type DecimalMark = "point" | "comma";
export type DateOrder = "dmy" | "mdy";

export interface KeyColumn {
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

export interface SourcedCommand {
  input: CommandInput;
  command: Command;
  file: string;
  /** Unset for the removal of something that the file lacks. */
  line?: number;
}

export interface CsvImport {
  /** Empty when any diagnostic is an error. */
  commands: SourcedCommand[];
  diagnostics: Diagnostic[];
  readings: FileReading[];
}

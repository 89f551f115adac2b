import type { FileKind } from "@/lib/model/file-kinds";
import type { CsvKind } from "@/lib/model/imports";

export interface UploadedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** Set for a table that came in the field of its kind. Any other file is known by its content. */
  readonly kind?: CsvKind;
}

export interface SortedFile extends UploadedFile {
  readonly format: FileKind;
}

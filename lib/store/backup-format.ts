/** One JSON value to a line: a header, chunks of rows, and an end that proves nothing is missing. */
import { z } from "zod";

export const BACKUP_FORMAT = "apportion-backup";
export const BACKUP_VERSION = 1;

/** Loose, so that a newer version is refused for being newer rather than for its shape. */
export const headerSchema = z.looseObject({
  format: z.literal(BACKUP_FORMAT),
  version: z.int(),
  /** The last migration of the database it was taken from. */
  schema: z.string().optional(),
  takenAt: z.string().optional(),
});

const chunkSchema = z.strictObject({
  table: z.string(),
  columns: z.array(z.string()),
  /** Checked against the table's columns by the restore. */
  rows: z.array(z.unknown()),
});

const endSchema = z.strictObject({
  end: z.literal(true),
  /** Of every earlier line, each with its line feed. */
  sha256: z.string(),
});

export const bodySchema = z.union([chunkSchema, endSchema]);

export type Header = z.output<typeof headerSchema>;
export type Chunk = z.output<typeof chunkSchema>;
export type End = z.output<typeof endSchema>;

/** Reads what a request carries, within the stated limits. */
import { MIMEType } from "node:util";
import { z } from "zod";
import type { UploadedFile } from "@/lib/formats/upload";
import { parseJson, requireSmallRecord } from "@/lib/formats/json";
import { CSV_KINDS } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { Refusal } from "@/lib/model/refusal";
import { FOR_A_FORM } from "@/lib/views/api/impact";
import type { WriteOptions } from "../changes";
import { FILE_FIELDS, importOptionsSchema, type ImportRequest } from "../imports";
import { requireMemory, withinMemory } from "../memory";
import { runtime } from "../runtime";

async function readBytes(
  request: Request,
  most: number,
  what: string,
): Promise<Buffer<ArrayBuffer>> {
  const tooLarge = (): Refusal =>
    new Refusal("too-large", `This is past the limit of ${most / 2 ** 20} MiB for ${what}.`);
  if (Number(request.headers.get("content-length")) > most) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (;;) {
    const chunk = await reader?.read().catch(() => {
      throw new Refusal("invalid", "The request ended before its body did.");
    });
    if (!chunk || chunk.done) return Buffer.concat(chunks);
    if ((size += chunk.value.length) > most) throw tooLarge();
    runtime().bodies.charge(request, chunk.value.length);
    chunks.push(chunk.value);
  }
}

function utf8(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal("invalid", "The body is not UTF-8 text.");
  }
}

export async function readText(request: Request, most: number, what: string): Promise<string> {
  const bytes = await readBytes(request, most, what);
  requireMemory(2 * bytes.length);
  return utf8(bytes);
}

export function jsonIn(text: string): Promise<unknown> {
  return withinMemory(parseJson(text, requireMemory));
}

export async function readJson(request: Request): Promise<unknown> {
  return jsonIn(await readText(request, LIMITS.jsonBodyBytes, "a JSON body"));
}

const MOST_PARTS = LIMITS.filesPerImport + Object.keys(importOptionsSchema.shape).length;

function notMultipart(): Refusal {
  return new Refusal("invalid", "Send the files as multipart/form-data, as `curl -F` does.");
}

function boundaryIn(contentType: string): string {
  try {
    const { essence, params } = new MIMEType(contentType);
    const boundary = params.get("boundary");
    if (essence === "multipart/form-data" && boundary) return boundary;
  } catch {
    // Refused below, like any other type.
  }
  throw notMultipart();
}

async function readForm(request: Request): Promise<FormData> {
  const headers = { "content-type": request.headers.get("content-type") ?? "" };
  const bytes = await readBytes(request, LIMITS.uploadBytes, "an upload");
  // The parser cannot pause, and an upload has room for a million parts.
  const partEnd = `\r\n--${boundaryIn(headers["content-type"])}`;
  for (let parts = 0, at = -1; (at = bytes.indexOf(partEnd, at + 1)) >= 0;) {
    if (++parts <= MOST_PARTS) continue;
    const message = `This is past the limit of ${LIMITS.filesPerImport} files in an import.`;
    throw new Refusal("too-large", message);
  }
  return new Response(bytes, { headers }).formData().catch(() => {
    throw notMultipart();
  });
}

/** Strict, so that a mistyped `dryrun=true` can never make a real change. */
export const writeQuerySchema = z.strictObject({
  dryRun: z.stringbool().optional().describe("Answer as usual, and change nothing."),
  impact: z.stringbool().optional().describe("For changes: add before beside after to the reply."),
});

/** For a write that has no dry run, and must not seem to. */
export function requireNoQuery(query: Readonly<Record<string, string>>): void {
  parseOrRefuse(z.strictObject({}), query);
}

export const writeHeadersSchema = z.object({
  "Idempotency-Key": z
    .string()
    .regex(/^[ -~]{1,255}$/, "A key has 1 to 255 printable ASCII characters")
    .optional()
    .describe("A retry under the same key gets the first reply, and applies nothing again."),
});

export function readWriteOptions(
  request: Request,
  query: Readonly<Record<string, string>>,
): WriteOptions {
  const headers = { "Idempotency-Key": request.headers.get("idempotency-key") ?? undefined };
  const { dryRun, impact } = parseOrRefuse(writeQuerySchema, query);
  return {
    dryRun,
    impact: impact ? FOR_A_FORM : undefined,
    idempotencyKey: parseOrRefuse(writeHeadersSchema, headers)["Idempotency-Key"],
    signal: request.signal,
  };
}

/** An import's options may be form fields or query parameters. */
export async function readImport(
  request: Request,
  { dryRun, ...queryOptions }: Readonly<Record<string, string>>,
): Promise<ImportRequest> {
  const writeOptions = readWriteOptions(request, dryRun === undefined ? {} : { dryRun });
  const form = await readForm(request);

  const files: UploadedFile[] = [];
  const options = new Map(Object.entries(queryOptions));
  for (const [field, value] of form) {
    const isText = typeof value === "string";
    if (FILE_FIELDS.some((name) => name === field)) {
      files.push({
        name:
          (isText ? "" : value.name.replace(/\p{Cc}/gu, "").slice(0, LIMITS.nameLength)) || field,
        bytes: isText ? Buffer.from(value) : new Uint8Array(await value.arrayBuffer()),
        kind: CSV_KINDS.find((kind) => kind === field),
      });
    } else if (!isText) {
      throw new Refusal("invalid", `A file goes in one of ${FILE_FIELDS.join(", ")}.`, { field });
    } else if (value !== "") {
      options.set(field, value);
    }
  }
  return { ...writeOptions, files, options: Object.fromEntries(options) };
}

/** A body that is validated in one piece. */
export async function readRecord(request: Request): Promise<unknown> {
  const body = await readJson(request);
  requireSmallRecord(body);
  return body;
}

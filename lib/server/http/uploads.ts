/** Reads a multipart request, within the stated limits. */
import { MIMEType } from "node:util";
import type { UploadedFile } from "@/lib/formats/upload";
import { CSV_KINDS } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { Refusal } from "@/lib/model/refusal";
import { FILE_FIELDS, importOptionsSchema, type ImportRequest } from "../imports";
import { readBytes, readWriteOptions, writeQuerySchema } from "./input";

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

/** An import's options may be form fields or query parameters. */
export async function readImport(
  request: Request,
  { dryRun, ...queryOptions }: Readonly<Record<string, string>>,
): Promise<ImportRequest> {
  const writeOptions = readWriteOptions(request, parseOrRefuse(writeQuerySchema, { dryRun }));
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

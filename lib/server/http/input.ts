/** Reads what a request carries, within the stated limits. */
import { z } from "zod";
import { parseJson, requireSmallRecord } from "@/lib/formats/json";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { Refusal } from "@/lib/model/refusal";
import { FOR_A_FORM } from "@/lib/views/api/impact";
import type { WriteOptions } from "../changes";
import { requireMemory, withinMemory } from "../memory";
import { runtime } from "../runtime";

export async function readBytes(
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

/** A body that is validated in one piece. */
export async function readRecord(request: Request): Promise<unknown> {
  const body = await readJson(request);
  requireSmallRecord(body);
  return body;
}

/** Strict, so that a mistyped `dryrun=true` can never make a real change. */
export const writeQuerySchema = z.strictObject({
  dryRun: z.stringbool().optional().describe("Answer as usual, and change nothing."),
  impact: z.stringbool().optional().describe("Add before beside after to the reply."),
});

export const writeHeadersSchema = z.object({
  "Idempotency-Key": z
    .string()
    .regex(/^[ -~]{1,255}$/, "A key has 1 to 255 printable ASCII characters")
    .optional()
    .describe("A retry under the same key gets the first reply, and applies nothing again."),
});

export function readWriteOptions(
  request: Request,
  { dryRun, impact }: z.output<typeof writeQuerySchema>,
): WriteOptions {
  const headers = { "Idempotency-Key": request.headers.get("idempotency-key") ?? undefined };
  return {
    dryRun,
    impact: impact ? FOR_A_FORM : undefined,
    idempotencyKey: parseOrRefuse(writeHeadersSchema, headers)["Idempotency-Key"],
    signal: request.signal,
  };
}

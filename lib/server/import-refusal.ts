import { MOST_PER_SEVERITY, SEVERITIES } from "@/lib/formats/report";
import { counted } from "@/lib/model/format";
import type { Diagnostic } from "@/lib/model/imports";
import { Refusal, type RefusalCode } from "@/lib/model/refusal";

/** Its message is the first error, and all the diagnostics go with it. */
export function refuseImport(
  code: RefusalCode,
  diagnostics: readonly Diagnostic[],
  extra?: object,
  undone: string = "imported",
): Refusal {
  const [first, ...rest] = diagnostics.filter(({ severity }) => severity === "error");
  const place = first?.line === undefined ? first?.file : `${first.file}, line ${first.line}`;
  const atLeast = rest.length >= MOST_PER_SEVERITY ? "at least " : "";
  const more = rest.length > 0 ? ` (and ${atLeast}${counted(rest.length, "more error")})` : "";
  const message = `${place}: ${first?.message.replace(/\.$/, "")}${more}. Nothing was ${undone}.`;
  return new Refusal(code, message, {}, { diagnostics, ...extra });
}

export function worstFirst(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return SEVERITIES.flatMap((severity) => diagnostics.filter((one) => one.severity === severity));
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

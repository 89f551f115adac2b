/** Taints keep work off a node unless it tolerates them. Shapes and notation are Kubernetes's. */
import type { Parsed } from "./refusal";

export const TAINT_EFFECTS = ["NoSchedule", "NoExecute", "PreferNoSchedule"] as const;
type TaintEffect = (typeof TAINT_EFFECTS)[number];

export interface Taint {
  readonly key: string;
  readonly value?: string;
  readonly effect: TaintEffect;
}

/** With `Exists` it matches any value, and without a key any taint. Without an effect it matches each. */
export interface Toleration {
  readonly key?: string;
  readonly operator: "Equal" | "Exists";
  readonly value?: string;
  readonly effect?: TaintEffect;
}

const ANY_KEY = "*";

/** `key=value:Effect`, where the value and the effect may be left out. */
export function formatTaint(taint: Taint | Toleration): string {
  const { key = ANY_KEY, value = "", effect } = taint;
  const hasValue = "operator" in taint ? taint.operator === "Equal" : value !== "";
  return `${key}${hasValue ? `=${value}` : ""}${effect ? `:${effect}` : ""}`;
}

export function formatTaints(taints: readonly (Taint | Toleration)[] = []): string {
  return taints.map(formatTaint).join(", ");
}

function splitTaint(text: string): Parsed<Partial<Taint> & Pick<Taint, "key">> {
  const [, key, value, written] = /^([^=:\s]+)(?:=([^=:\s]*))?(?::(\S+))?$/.exec(text) ?? [];
  if (!key) return { ok: false, problem: `Write "${text}" as key=value:Effect` };
  const effect = TAINT_EFFECTS.find((one) => one.toLowerCase() === written?.toLowerCase());
  if (written && !effect) {
    return { ok: false, problem: `"${written}" is not one of ${TAINT_EFFECTS.join(", ")}` };
  }
  return {
    ok: true,
    value: { key, ...(value !== undefined && { value }), ...(effect && { effect }) },
  };
}

function parseEach<Value>(
  text: string,
  complete: (parts: Partial<Taint> & Pick<Taint, "key">) => Value,
): Parsed<Value[]> {
  const values: Value[] = [];
  for (const word of text.split(/[\s,;]+/).filter(Boolean)) {
    const parts = splitTaint(word);
    if (!parts.ok) return parts;
    values.push(complete(parts.value));
  }
  return { ok: true, value: values };
}

export function parseTaints(text: string): Parsed<Taint[]> {
  return parseEach(text, (parts) => ({ ...parts, effect: parts.effect ?? "NoSchedule" }));
}

/** A key alone tolerates any value of it, and `*` any key. */
export function parseTolerations(text: string): Parsed<Toleration[]> {
  return parseEach(text, ({ key, ...rest }) => ({
    ...(key !== ANY_KEY && { key }),
    operator: rest.value === undefined ? "Exists" : "Equal",
    ...rest,
  }));
}

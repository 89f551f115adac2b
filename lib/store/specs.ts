import { compareText } from "@/lib/model/order";
import type { TaskSpec } from "@/lib/model/records";

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).sort(([left], [right]) => compareText(left, right)),
  );
}

/** Gives equal specs the same text, whatever the order of their keys. */
function specText(spec: TaskSpec): string {
  return JSON.stringify(spec, withSortedKeys);
}

/** `specText`, worked out once for each object. */
export function specWriter(): (spec: TaskSpec) => string {
  const texts = new Map<TaskSpec, string>();
  return (spec) => {
    let text = texts.get(spec);
    if (!text) texts.set(spec, (text = specText(spec)));
    return text;
  };
}

/** Gives the same text the same object. */
export function specReader(): (text: string) => TaskSpec {
  const specs = new Map<string, TaskSpec>();
  return (text) => {
    let spec = specs.get(text);
    if (!spec) specs.set(text, (spec = JSON.parse(text) as TaskSpec));
    return spec;
  };
}

import { compareText } from "@/lib/model/order";
import type { TaskSpec } from "@/lib/model/records";

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).sort(([left], [right]) => compareText(left, right)),
  );
}

const texts = new WeakMap<TaskSpec, string>();

/** Gives equal specs the same text, whatever the order of their keys. */
export function specText(spec: TaskSpec): string {
  let text = texts.get(spec);
  if (!text) texts.set(spec, (text = JSON.stringify(spec, withSortedKeys)));
  return text;
}

/** Gives the same text the same object. */
export function specReader(): (text: string) => TaskSpec {
  const specs = new Map<string, TaskSpec>();
  return (text) => {
    let spec = specs.get(text);
    if (!spec) {
      specs.set(text, (spec = JSON.parse(text) as TaskSpec));
      texts.set(spec, text);
    }
    return spec;
  };
}

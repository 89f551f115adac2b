import { formatNumber } from "@/lib/model/format";
import { isRefusal, Refusal } from "@/lib/model/refusal";

/** `problem` is a sentence without its full stop. */
export function requireThat(holds: unknown, field: string, problem: string): asserts holds {
  if (!holds) throw new Refusal("invalid", `${problem}.`, { field });
}

export function requireWithin(count: number, most: number, what: string, field: string): void {
  if (count <= most) return;
  const message = `This is past the limit of ${formatNumber(most)} ${what}.`;
  throw new Refusal("too-large", message, { field });
}

/** Puts `path`, such as `nodes[3]`, before the field of whatever `check` refuses. */
export function locatedAt<Result>(path: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const field = [path, error.place.field].filter(Boolean).join(".");
    throw new Refusal(error.code, error.message, { field });
  }
}

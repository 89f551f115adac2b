import { createHash } from "node:crypto";
import type { Plan } from "@/lib/engine/decide";
import type { Edit } from "@/lib/model/audit";
import { pace, type Steps } from "@/lib/model/steps";

export function* hashOf(values: Iterable<unknown>): Steps<string> {
  const hash = createHash("sha256");
  yield* pace(values, (value) => {
    hash.update(value instanceof Uint8Array ? value : `${JSON.stringify(value)}\n`);
  });
  return hash.digest("hex");
}

/**
 * What someone agrees to when they confirm a preview: these commands, on records that stood like
 * this, with these effects and moves. It holds no revision, time or new id, so unrelated edits leave it valid.
 */
export function digestOf(
  intent: readonly unknown[],
  edits: readonly Edit[],
  { effects: { started, stopped, moved }, moves }: Pick<Plan, "effects" | "moves">,
): Steps<string> {
  const priors = edits.flatMap(({ kind, key, before }) => (before ? [[kind, key, before]] : []));
  return hashOf(
    [intent, priors, started, stopped, moved, moves].flatMap((part) => [part.length, ...part]),
  );
}

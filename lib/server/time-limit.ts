/** The limits on counts do not bound the work that their combinations make, and a write holds its cluster's turn. */
import { LIMITS } from "@/lib/model/limits";
import { Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import type { Write } from "./write-path";

function* until<Result>(deadline: number, steps: Steps<Result>): Steps<Result> {
  while (performance.now() < deadline) {
    const step = steps.next();
    if (step.done) return step.value;
    yield;
  }
  throw new Refusal(
    "too-large",
    `Working this out went past the limit of ${LIMITS.writeSeconds} seconds, and nothing was changed. Send less at once.`,
  );
}

/** Each attempt has the whole time to read and to place. Checking and saving only grow with the plan. */
export function timeLimited<Reply>(write: Write<Reply>): Write<Reply> {
  return {
    ...write,
    *prepare(state) {
      const deadline = performance.now() + LIMITS.writeSeconds * 1000;
      const batch = yield* until(deadline, write.prepare(state));
      return { ...batch, decide: (now, sight) => until(deadline, batch.decide(now, sight)) };
    },
  };
}

import { isRefusal } from "./refusal";

/** Long work as a generator, so that a server can breathe between steps while the work stays pure. */
export type Steps<Result> = Generator<void, Result, void>;

export function runToEnd<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

const ITEMS_PER_STEP = 256;

/** Visits each item, in steps. For work of a few microseconds an item. */
export function* pace<Item>(items: Iterable<Item>, visit: (item: Item) => void): Steps<void> {
  let visited = 0;
  for (const item of items) {
    visit(item);
    if (++visited % ITEMS_PER_STEP === 0) yield;
  }
}

/** Undefined in place of a refusal. */
export function* unlessRefused<Result>(work: () => Steps<Result>): Steps<Result | undefined> {
  try {
    return yield* work();
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

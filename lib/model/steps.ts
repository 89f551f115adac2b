/** Long work as a generator, so that a server can breathe between steps while the work stays pure. */
export type Steps<Result> = Generator<void, Result, void>;

export function runToEnd<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

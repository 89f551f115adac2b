import { setImmediate } from "node:timers/promises";
import type { Steps } from "@/lib/model/steps";

const SLICE_MS = 10;

let lastInLine: Promise<void> = Promise.resolve();

/** Wakes one sleeper for each turn of the event loop, so a request waits one slice, not one for each. */
export function pause(): Promise<void> {
  return (lastInLine = lastInLine.then(() => setImmediate()));
}

/** Runs long work to its end, letting the server answer other requests about every 10 ms. */
export async function breathing<Result>(
  steps: Steps<Result>,
  beforeSlice?: () => void,
): Promise<Result> {
  for (;;) {
    beforeSlice?.();
    const pauseAt = performance.now() + SLICE_MS;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (performance.now() < pauseAt);
    await pause();
  }
}

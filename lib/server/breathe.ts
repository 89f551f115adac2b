import { setImmediate } from "node:timers/promises";
import type { Steps } from "@/lib/model/steps";

const SLICE_MS = 10;

/** Runs long work to its end, letting the server answer other requests about every 10 ms. */
export async function breathing<Result>(steps: Steps<Result>): Promise<Result> {
  let pauseAt = performance.now() + SLICE_MS;
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < pauseAt) continue;
    await setImmediate();
    pauseAt = performance.now() + SLICE_MS;
  }
}

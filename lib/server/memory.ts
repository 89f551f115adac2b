/**
 * The limits on counts bound one cluster of ordinary records. Many clusters, huge records or a small
 * heap could still end the process, so a write is also refused once the heap is nearly full.
 */
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { formatNumber, formatPercent } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { breathing } from "./breathe";

/** Room for garbage above the limit, so that a heap just below it is not collected at every check. */
const GARBAGE = 0.1;

function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  (runInNewContext("gc") as () => void)();
}

/** `needed` is what the caller is about to allocate in one piece, in bytes. */
export function requireMemory(needed: number = 0): void {
  const { used_heap_size: used, heap_size_limit: heap } = getHeapStatistics();
  if (used + needed <= (LIMITS.heapFraction + GARBAGE) * heap) return;
  collectGarbage();
  if (getHeapStatistics().used_heap_size + needed <= LIMITS.heapFraction * heap) return;
  throw new Refusal(
    "too-large",
    `This would take the server past the limit of ${formatPercent(LIMITS.heapFraction)} of its ${formatNumber(heap / 2 ** 20)} MiB of memory. Send less at once, delete a cluster, or raise Node's --max-old-space-size.`,
  );
}

/** Runs work whose size a caller chooses. */
export function withinMemory<Result>(steps: Steps<Result>): Promise<Result> {
  return breathing(steps, requireMemory);
}

import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { Refusal } from "@/lib/model/refusal";

/** Runs one piece of work at a time for each key, in the order of arrival. */
export class Turns {
  private readonly lastInLine = new Map<string, Promise<unknown>>();
  private waiting = 0;

  async take<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    if (this.waiting >= LIMITS.waitingWrites) {
      const most = formatNumber(LIMITS.waitingWrites);
      throw new Refusal("too-many-requests", `This is past the limit of ${most} waiting writes.`);
    }
    this.waiting++;
    const turn = Promise.allSettled([this.lastInLine.get(key)]).then(work);
    this.lastInLine.set(key, turn);
    try {
      return await turn;
    } finally {
      this.waiting--;
      if (this.lastInLine.get(key) === turn) this.lastInLine.delete(key);
    }
  }

  async drained(): Promise<void> {
    while (this.lastInLine.size > 0) await Promise.allSettled(this.lastInLine.values());
  }
}

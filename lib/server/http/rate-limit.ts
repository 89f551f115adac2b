import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { Refusal } from "@/lib/model/refusal";

/** A token bucket for the whole server. On loopback, one caller cannot be told from another. */
export class RateLimit {
  private tokens: number = LIMITS.requestBurst;
  private filledAt = 0;

  /** `now` is in milliseconds, on a clock that never goes back. */
  admit(now: number): void {
    const earned = ((now - this.filledAt) * LIMITS.requestsPerSecond) / 1000;
    this.tokens = Math.min(LIMITS.requestBurst, this.tokens + earned);
    this.filledAt = now;
    if (this.tokens < 1) {
      const most = formatNumber(LIMITS.requestsPerSecond);
      throw new Refusal(
        "too-many-requests",
        `This is past the limit of ${most} requests a second.`,
      );
    }
    this.tokens--;
  }
}

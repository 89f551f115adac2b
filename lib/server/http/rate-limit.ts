import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { Refusal } from "@/lib/model/refusal";

/** A token bucket. */
export class RateLimit {
  private tokens: number;
  private filledAt = 0;

  constructor(
    private readonly perSecond: number = LIMITS.requestsPerSecond,
    private readonly burst: number = LIMITS.requestBurst,
  ) {
    this.tokens = burst;
  }

  /** `now` is in milliseconds, on a clock that never goes back. */
  admit(now: number): void {
    const earned = ((now - this.filledAt) * this.perSecond) / 1000;
    this.tokens = Math.min(this.burst, this.tokens + earned);
    this.filledAt = now;
    if (this.tokens < 1) {
      const most = formatNumber(this.perSecond);
      throw new Refusal(
        "too-many-requests",
        `This is past the limit of ${most} requests a second.`,
      );
    }
    this.tokens--;
  }

  /** For a request that turned out not to count. */
  refund(): void {
    this.tokens++;
  }
}

export class RateLimits {
  /** Anyone may try a password, and each costs a slow hash. */
  readonly signIns = new RateLimit(LIMITS.signInsPerSecond, LIMITS.signInBurst);
  private readonly byCaller = new Map<string, RateLimit>();

  /** Each caller has a bucket, so that one busy script starves nobody else. */
  of(caller: string): RateLimit {
    const limit = this.byCaller.get(caller) ?? new RateLimit();
    this.byCaller.set(caller, limit);
    return limit;
  }
}

/** Request bodies lie outside the heap, so the bytes of all those in hand are counted here. */
import { LIMITS } from "@/lib/model/limits";
import { Refusal } from "@/lib/model/refusal";

export class BodyBudget {
  private total = 0;
  private readonly held = new WeakMap<Request, number>();

  charge(request: Request, bytes: number): void {
    if (this.total + bytes > LIMITS.bodyBytesAtOnce) {
      const message = `This is past the limit of ${LIMITS.bodyBytesAtOnce / 2 ** 20} MiB for the bodies of all requests in hand.`;
      throw new Refusal("too-many-requests", message);
    }
    this.total += bytes;
    this.held.set(request, (this.held.get(request) ?? 0) + bytes);
  }

  /** Gives the way to end the request's charge. Whoever asks first answers for it. */
  takeOver(request: Request): () => void {
    const bytes = this.held.get(request) ?? 0;
    this.held.delete(request);
    return () => void (this.total -= bytes);
  }
}

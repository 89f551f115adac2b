import type { Directory } from "@/lib/store/directory";

/** Tells open streams that a grant, a session or a quota request has changed, through any server. */
export class Notices {
  private readonly listeners = new Set<() => void>();
  private last: number | undefined;

  constructor(private readonly directory: Directory) {}

  /** Returns the way to stop listening. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async poll(): Promise<void> {
    const [last, count] = [this.last, await this.directory.notices()];
    this.last = count;
    if (last !== undefined && last !== count) this.listeners.forEach((listener) => listener());
  }
}

/** Keeps one kind of object in the inventory as the cluster has it: lists, then watches. */
import { setTimeout as sleep } from "node:timers/promises";
import { membersOf } from "@/lib/formats/documents";
import { type Fact, keyOf, type Kind, readFact } from "@/lib/formats/kubernetes/facts";
import type { Inventory } from "@/lib/formats/kubernetes/inventory";
import { faultIn } from "@/lib/formats/kubernetes/objects";
import { type Source, StatusError, type WatchEvent } from "./source";

const GONE = 410;

export interface Surroundings {
  readonly source: Source;
  readonly inventory: Inventory;
  readonly say: (line: string) => void;
  readonly stop: AbortSignal;
  /** Between two pushes, and after a failure. */
  readonly pauseMs: number;
}

export class Follower {
  /** Its list is whole, and its watch has not failed since. */
  isCurrent = false;
  private version: string | undefined;
  private hasListed = false;
  private trouble: string | undefined;

  constructor(
    private readonly kind: Kind,
    private readonly around: Surroundings,
  ) {}

  /** Rejects only if the very first list is not allowed. */
  async run(): Promise<void> {
    const { kind, around } = this;
    for (let failures = 0; !around.stop.aborted;) {
      try {
        this.version ??= await this.list();
        await around.source.watch(
          kind,
          this.version,
          () => this.noteOpen(),
          (event) => this.take(event),
        );
        failures = 0;
      } catch (error) {
        this.isCurrent = false;
        const status = error instanceof StatusError ? error.status : undefined;
        if (!this.hasListed && (status === 401 || status === 403))
          throw new StatusError(
            status,
            `Kubernetes does not let this account list ${kind}s (${status}). Apply docs/kubernetes/rbac.yaml, or check the kubeconfig.`,
          );
        // A server that has been restored from a backup answers 504 to a version from its future.
        if (status === GONE || status === 504) this.version = undefined;
        if (status !== GONE)
          this.complain(`Cannot follow ${kind}s, and trying again: ${(error as Error).message}`);
        failures++;
      }
      await sleep(around.pauseMs * Math.min(failures + 0.1, 5));
    }
  }

  /** Only a whole list replaces the last. Resolves to its version. */
  async list(): Promise<string> {
    const facts: Fact[] = [];
    for (let token: string | undefined; ;) {
      const { items, metadata } = await this.around.source.page(this.kind, token);
      for (const item of items) facts.push(...this.read(item));
      if ((token = metadata?.continue)) continue;
      this.around.inventory.replace(this.kind, facts);
      this.hasListed = true;
      return metadata?.resourceVersion ?? "";
    }
  }

  private take({ type, object }: WatchEvent): void {
    if (type === "ERROR")
      throw new StatusError(object.code ?? 500, object.message ?? "its watch failed");
    if (type !== "BOOKMARK") {
      const [fact] = type === "DELETED" ? [] : this.read(object);
      this.around.inventory.set(this.kind, keyOf(object.metadata ?? {}), fact);
    }
    this.version = object.metadata?.resourceVersion ?? this.version;
  }

  /** One tenant's odd object must not stop the mirror for everyone. */
  private read(object: unknown): Fact[] {
    try {
      return [readFact(this.kind, object)];
    } catch (error) {
      this.around.say(
        `Left out: ${faultIn({ kind: this.kind, object: membersOf(object) }, error)}.`,
      );
      return [];
    }
  }

  private noteOpen(): void {
    if (this.trouble) this.around.say(`Following ${this.kind}s again.`);
    [this.isCurrent, this.trouble] = [true, undefined];
  }

  private complain(line: string): void {
    if (line !== this.trouble) this.around.say(line);
    this.trouble = line;
  }
}

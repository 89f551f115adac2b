/** All that these tests know of a server is what it answers over HTTP. */
import { expect } from "vitest";
import type { CommandInput } from "@/lib/model/commands";
import type { ClusterItem, Outcome } from "@/lib/views/api/schemas";

/** For `expect.poll`, on a machine that may be busy. */
export const PATIENTLY = { timeout: 30_000 };

export interface Reachable {
  readonly url: string;
}

interface AuditItem {
  readonly revision: number;
  readonly actor: string;
  readonly reason?: string;
}

export interface Reply<Body> {
  readonly status: number;
  readonly body: Body & { error?: { code: string; message: string } };
}

export async function send<Body = object>(
  server: Reachable,
  route: string,
  init?: RequestInit,
): Promise<Reply<Body>> {
  const response = await fetch(`${server.url}/api/v1${route}`, init);
  return { status: response.status, body: await response.json() };
}

/** The body of a reply that must be a success. */
export function bodyOf<Body>({ status, body }: Reply<Body>): Body {
  expect(body.error).toBeUndefined();
  expect(status).toBeLessThan(300);
  return body;
}

/** Undefined if the connection broke, which fetch reports as a TypeError. */
export function unlessCutOff<Result>(reply: Promise<Result>): Promise<Result | undefined> {
  return reply.catch((error: unknown) => {
    if (error instanceof TypeError && error.cause) return undefined;
    throw error;
  });
}

export class ClusterClient {
  readonly route: string;

  constructor(
    readonly server: Reachable,
    readonly id: string,
  ) {
    this.route = `/clusters/${id}`;
  }

  async create(...commands: CommandInput[]) {
    const body = JSON.stringify({ id: this.id });
    bodyOf(await send(this.server, "/clusters", { method: "POST", body }));
    if (commands.length > 0) bodyOf(await this.change(commands));
    return this;
  }

  async delete() {
    bodyOf(await send(this.server, this.route, { method: "DELETE" }));
  }

  /** The key is also the reason, so the audit trail shows how often the batch was applied. */
  change(commands: readonly CommandInput[], { key = "", dryRun = false } = {}) {
    return send<Outcome>(this.server, `${this.route}/changes?dryRun=${dryRun}`, {
      method: "POST",
      headers: key ? { "idempotency-key": key } : {},
      body: JSON.stringify({ commands, reason: key || undefined }),
    });
  }

  async summary() {
    return bodyOf(await send<ClusterItem>(this.server, this.route));
  }

  async *items<Item>(list: string, limit = 1_000) {
    for (let cursor: string | null = ""; cursor !== null;) {
      const route: string = `${this.route}/${list}?limit=${limit}&cursor=${cursor}`;
      const page = bodyOf(await send<{ items: Item[]; next: string | null }>(this.server, route));
      yield* page.items;
      cursor = page.next;
    }
  }

  async all<Item>(list: string) {
    const items: Item[] = [];
    for await (const item of this.items<Item>(list)) items.push(item);
    return items;
  }

  /** Oldest first. */
  async auditAfter(revision: number) {
    const entries: AuditItem[] = [];
    for await (const entry of this.items<AuditItem>("audit", 100)) {
      if (entry.revision <= revision) break;
      entries.unshift(entry);
    }
    return entries;
  }

  /** Collects the revisions that the event stream tells. `ended` rejects if it is cut off. */
  async listen() {
    const response = await fetch(`${this.server.url}/api/v1${this.route}/events`);
    const revisions: number[] = [];
    const ended = (async () => {
      for await (const line of linesOf(response)) {
        if (line.startsWith("data:")) revisions.push(JSON.parse(line.slice(5)).revision);
      }
    })();
    ended.catch(() => {});
    return { revisions, ended };
  }
}

export async function* linesOf(response: Response) {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop()!;
    yield* lines;
  }
}

/** The REST API, as the commands see it. */
import { LIMITS } from "@/lib/model/limits";
import { API_ROOT, apiPath, type Parameters, queryString } from "@/lib/model/paths";
import type { ClusterItem, Failure } from "@/lib/views/api/schemas";
import { CommandFailure, EXIT, exitCodeFor } from "./failure";
import { DEFAULT_SERVER, type ServerFlags, type WriteFlags } from "./flags";

export const CLUSTERS_PATH = `${API_ROOT}/clusters`;

const CLUSTERS_NAMED = 10;

export class ApiRefusal extends CommandFailure {
  constructor(
    status: number,
    readonly body: Failure,
  ) {
    super(exitCodeFor(status), body.error.message);
  }
}

function serverAddress(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const message = `--server or APPORTION_URL must be an address such as ${DEFAULT_SERVER}, with no password.`;
    throw new CommandFailure(EXIT.usage, message);
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

export class Client {
  readonly server: string;
  private readonly chosenCluster: string | undefined;
  private readonly authorization: Record<string, string>;
  private isWriting = false;

  constructor(flags: ServerFlags, env: Partial<NodeJS.ProcessEnv> = process.env) {
    this.server = serverAddress(flags.server ?? (env.APPORTION_URL || DEFAULT_SERVER));
    this.chosenCluster = flags.cluster ?? env.APPORTION_CLUSTER;
    // Never a flag, which other users of the machine could read.
    const token = env.APPORTION_TOKEN?.trim();
    if (token && !/^[!-~]+$/.test(token))
      throw new CommandFailure(EXIT.usage, "APPORTION_TOKEN is not a token.");
    this.authorization = token ? { authorization: `Bearer ${token}` } : {};
  }

  /** The cluster that was named, or else the only one. */
  async cluster(): Promise<string> {
    if (this.chosenCluster) return this.chosenCluster;
    const clusters = await this.list<ClusterItem>(CLUSTERS_PATH, {}, CLUSTERS_NAMED + 1);
    const [only, ...others] = clusters;
    if (only && others.length === 0) return only.id;
    const ids = clusters.map(({ id }, at) => (at < CLUSTERS_NAMED ? id : "...")).join(", ");
    const found = only ? `several clusters (${ids})` : "no cluster";
    throw new CommandFailure(EXIT.usage, `The server has ${found}. Name one with --cluster.`);
  }

  /** Follows the pages to the end, or to `most` items. */
  async list<Item>(
    path: string,
    query: Parameters,
    most: number = Infinity,
    onPage: (count: number) => void = () => {},
  ): Promise<Item[]> {
    const items: Item[] = [];
    for (let cursor: string | null = ""; cursor !== null && items.length < most;) {
      const limit = Math.min(LIMITS.pageSize, most - items.length);
      const reply = await this.send(path + queryString({ ...query, limit, cursor }));
      const page: { items: Item[]; next: string | null } = await this.json(reply, "items");
      onPage(items.push(...page.items));
      cursor = page.next;
    }
    return items;
  }

  write(
    cluster: string,
    route: string,
    { dryRun, idempotencyKey }: WriteFlags,
    body: string | FormData,
    headers: Record<string, string>,
  ): Promise<Response> {
    this.isWriting = !dryRun;
    return this.send(apiPath(cluster, route, { dryRun: dryRun ? "true" : undefined }), {
      method: "POST",
      body,
      headers: idempotencyKey ? { ...headers, "idempotency-key": idempotencyKey } : headers,
    });
  }

  /** Gives only a reply that succeeded. */
  async send(path: string, request: RequestInit = {}): Promise<Response> {
    const headers = { ...this.authorization, ...(request.headers as Record<string, string>) };
    const reply = await fetch(this.server + path, {
      ...request,
      headers,
      redirect: "manual",
    }).catch((error: unknown) => {
      throw this.lost(error);
    });
    if (reply.ok) return reply;
    const body = await this.json<Failure>(reply, "error");
    if (body.error?.code === "unauthenticated")
      body.error.message = "The server needs a valid token. Set APPORTION_TOKEN to one.";
    throw body.error?.message ? new ApiRefusal(reply.status, body) : this.foreign(reply);
  }

  /** `member` is one that the API's reply has, to tell it from some other server's. */
  async json<Body extends object>(reply: Response, member: keyof Body): Promise<Body> {
    const body: unknown = await reply.json().catch((error: unknown) => {
      throw error instanceof SyntaxError ? this.foreign(reply) : this.lost(error);
    });
    if (typeof body !== "object" || !body || !(member in body)) throw this.foreign(reply);
    return body as Body;
  }

  /** The body as it arrives, which must be of the media type `type`. */
  async *stream(reply: Response, type: string): AsyncGenerator<Uint8Array> {
    if (!reply.headers.get("content-type")?.startsWith(type)) throw this.foreign(reply);
    try {
      yield* reply.body as unknown as AsyncIterable<Uint8Array>;
    } catch (error) {
      throw this.lost(error);
    }
  }

  lost(error: unknown): CommandFailure {
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    if (code === "ECONNREFUSED") {
      return new CommandFailure(
        EXIT.unavailable,
        `Nothing answers at ${this.server}. Start it with \`apportion serve\`, or give --server.`,
      );
    }
    const lines = [`The connection to ${this.server} failed: ${message || code}.`];
    if (this.isWriting) {
      lines.push(
        "The change may have been applied. Look in `apportion get audit`, or retry if it had an --idempotency-key.",
      );
    }
    return new CommandFailure(EXIT.unavailable, ...lines);
  }

  private foreign({ status }: Response): CommandFailure {
    return new CommandFailure(
      status > 501 ? exitCodeFor(status) : EXIT.failed,
      `${this.server} answered ${status}, but not as Apportion's API does. Check --server.`,
    );
  }
}

/** Who is calling. */
import { setTimeout } from "node:timers/promises";
import type { Auth } from "better-auth";
import { TRUSTED } from "@/lib/access/access";
import { narrowedTo } from "@/lib/access/lead-view";
import type { Caller } from "@/lib/model/grants";
import { LIMITS } from "@/lib/model/limits";
import { Refusal } from "@/lib/model/refusal";
import type { Directory } from "@/lib/store/directory";
import type { SignIn } from "../config.js";
import { RateLimit } from "../http/rate-limit";
import { groupsIn } from "./groups";
import { leadViewIn } from "./lead-view";
import { callerWithToken, isIssued, SAFE_TOKEN_LENGTH } from "./tokens";

const DISCOVERY_MS = 10_000;

export class Identity {
  private local: Promise<Auth> | undefined;
  private withProvider: Promise<Auth> | undefined;
  private readonly guesses = new RateLimit(LIMITS.signInsPerSecond, LIMITS.signInBurst);

  constructor(
    /** Undefined while sign-in is off. */
    readonly settings: SignIn | undefined,
    private readonly directory: Directory,
    private readonly now: () => number,
  ) {}

  requireOn(): SignIn {
    if (this.settings) return this.settings;
    throw new Refusal(
      "sign-in-off",
      "Sign-in is off. Start the server with APPORTION_ADMIN_TOKEN set.",
    );
  }

  /** Loaded when first needed, which with sign-in off is never. */
  auth(): Promise<Auth> {
    return (this.local ??= this.make({ ...this.requireOn(), oidc: undefined }));
  }

  /** Apart from the other, since it answers nothing until the provider has. Undefined if that takes too long. */
  providerAuth(): Promise<Auth | undefined> {
    this.withProvider ??= this.make(this.requireOn());
    return Promise.race([this.withProvider, setTimeout(DISCOVERY_MS, undefined, { ref: false })]);
  }

  private async make(settings: SignIn): Promise<Auth> {
    return (await import("./auth")).createAuth(settings, this.directory, this.now);
  }

  async callerOf(headers: Headers): Promise<Caller | undefined> {
    const caller = await this.holderOf(headers);
    return caller && narrowedTo(caller, leadViewIn(headers, caller));
  }

  /** Read from the database each time, so that whatever is revoked is so at once, on every server. */
  private async holderOf(headers: Headers): Promise<Caller | undefined> {
    if (!this.settings) return TRUSTED;
    const authorization = headers.get("authorization") ?? "";
    // A proxy in front may have added credentials of its own kind.
    if (/^(bearer |token=)/i.test(authorization))
      return this.bearerOf(authorization, this.settings.adminToken);
    return headers.has("cookie") ? this.personWith(headers) : undefined;
  }

  /** Guesses are slowed only at a short admin token, since a flood of them then shuts out its owner too. */
  private async bearerOf(header: string, adminToken: string): Promise<Caller | undefined> {
    const mayBeGuess = adminToken.length < SAFE_TOKEN_LENGTH && !isIssued(header);
    if (mayBeGuess) this.guesses.admit(performance.now());
    const caller = await callerWithToken(this.directory, adminToken, header, this.now());
    if (mayBeGuess && caller) this.guesses.refund();
    return caller;
  }

  private async personWith(headers: Headers): Promise<Caller | undefined> {
    const session = await (
      await this.auth()
    ).api
      .getSession({ headers })
      .catch(async (error: unknown) => {
        // better-auth wraps the store's refusal, which says more.
        await this.directory.notices();
        throw error;
      });
    if (!session) return undefined;
    const { id, name, email } = session.user;
    const groups = groupsIn("groups" in session.user && session.user.groups, this.now());
    const holders = [
      ...(await this.directory.holders("person", [id])),
      ...(groups.length > 0 ? await this.directory.holders("group", groups) : []),
    ];
    return {
      kind: "person",
      id,
      name,
      email,
      admin: holders.some(({ admin }) => admin),
      grants: holders.flatMap(({ grants }) => grants),
    };
  }
}

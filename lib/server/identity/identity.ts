/** Who is calling. */
import type { Auth } from "better-auth";
import { TRUSTED } from "@/lib/access/access";
import type { Caller } from "@/lib/model/grants";
import { Refusal } from "@/lib/model/refusal";
import type { Directory } from "@/lib/store/directory";
import type { SignIn } from "../config.js";
import { groupsIn } from "./groups";
import { callerWithToken } from "./tokens";

export class Identity {
  private made: Promise<Auth> | undefined;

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
    const settings = this.requireOn();
    return (this.made ??= import("./auth").then(({ createAuth }) =>
      createAuth(settings, this.directory, this.now),
    ));
  }

  /** Read from the database each time, so that whatever is revoked is so at once, on every server. */
  async callerOf(headers: Headers): Promise<Caller | undefined> {
    if (!this.settings) return TRUSTED;
    const authorization = headers.get("authorization") ?? "";
    // A proxy in front may have added credentials of its own kind.
    if (/^(bearer |token=)/i.test(authorization)) {
      return callerWithToken(this.directory, this.settings.adminToken, authorization, this.now());
    }
    return headers.has("cookie") ? this.personWith(headers) : undefined;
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

/** Signing in and out. Each reply carries better-auth's cookies, and a body of our own. */
import type { Auth } from "better-auth";
import { counted } from "@/lib/model/format";
import { parseOrRefuse } from "@/lib/model/parse";
import { localPath, SIGN_IN_PATH } from "@/lib/model/paths";
import { Refusal } from "@/lib/model/refusal";
import { log } from "../log";
import type { Service } from "../service";
import { credentialsSchema, passwordChangeSchema } from "./schemas";
import { sha256 } from "./tokens";

const FREE_ATTEMPTS = 5;
/** Short enough that a stranger's guesses never lock someone out for long. */
const LONGEST_PAUSE_MS = 60_000;

function pauseAfter(attempts: number): number {
  return attempts < FREE_ATTEMPTS
    ? 0
    : Math.min(LONGEST_PAUSE_MS, 2_000 * 2 ** (attempts - FREE_ATTEMPTS));
}

function cookiesOf({ headers }: Response): Headers {
  return new Headers([
    ...headers.getSetCookie().map((cookie): [string, string] => ["set-cookie", cookie]),
    ["cache-control", "no-store"],
  ]);
}

/** Slows the guesses at one address's password, on all servers together, whether or not anyone has that address. */
async function guarded(
  { store, now }: Service,
  email: string,
  wrong: Refusal,
  attempt: () => Promise<Response>,
): Promise<Response> {
  const key = sha256(email);
  const wait = await store.directory.countAttempt(key, now(), pauseAfter);
  if (wait > 0) {
    throw new Refusal(
      "too-many-requests",
      `Too many attempts have failed. Try again in ${counted(Math.ceil(wait / 1000), "second")}.`,
    );
  }
  const reply = await attempt();
  if (!reply.ok) throw wrong;
  await store.directory.clearAttempts(key, now());
  return Response.json({ email }, { headers: cookiesOf(reply) });
}

export async function signIn(service: Service, given: unknown): Promise<Response> {
  const { api } = await service.identity.auth();
  const body = parseOrRefuse(credentialsSchema, given);
  const wrong = new Refusal("unauthenticated", "The address or the password is wrong.");
  const reply = await guarded(service, body.email, wrong, () =>
    api.signInEmail({ body, asResponse: true }),
  );
  log.info({ email: body.email }, "signed in");
  return reply;
}

export async function signOut(
  { identity, store, caller }: Service,
  headers: Headers,
): Promise<Response> {
  const { api } = await identity.auth();
  const reply = await api.signOut({ headers, asResponse: true });
  await store.directory.raiseNotice();
  // better-auth only logs a failure to delete it.
  if (await api.getSession({ headers }))
    throw new Refusal("unavailable", "The session could not be ended. Try again.");
  return Response.json({ email: caller.email }, { headers: cookiesOf(reply) });
}

/** Ends the person's other sessions. */
export async function changePassword(
  service: Service,
  headers: Headers,
  given: unknown,
): Promise<Response> {
  const { api } = await service.identity.auth();
  const { email } = service.caller;
  if (email === undefined) throw new Refusal("forbidden", "Only a person has a password.");
  const { current, password } = parseOrRefuse(passwordChangeSchema, given);
  const body = { currentPassword: current, newPassword: password, revokeOtherSessions: true };
  const wrong = new Refusal("invalid", "This is not your password.", { field: "current" });
  const reply = await guarded(service, email, wrong, () =>
    api.changePassword({ body, headers, asResponse: true }),
  );
  await service.store.directory.raiseNotice();
  return reply;
}

const UNREACHABLE = `${SIGN_IN_PATH}?error=provider_unreachable`;

function redirect(location: string, headers: Headers = new Headers()): Response {
  headers.set("location", location);
  return new Response(null, { status: 302, headers });
}

function providerOf({ identity }: Service): Promise<Auth | undefined> {
  if (identity.requireOn().oidc) return identity.providerAuth();
  throw new Refusal("not-found", "This server has no OpenID provider.");
}

/** Sends the browser to the provider. */
export async function leaveForProvider(service: Service, next: unknown): Promise<Response> {
  const body = { provider: "oidc", callbackURL: localPath(next), errorCallbackURL: SIGN_IN_PATH };
  const reply = await (await providerOf(service))?.api.signInSocial({ body, asResponse: true });
  return redirect(reply?.headers.get("location") ?? UNREACHABLE, reply && cookiesOf(reply));
}

export async function returnFromProvider(service: Service, request: Request): Promise<Response> {
  return (await providerOf(service))?.handler(request) ?? redirect(UNREACHABLE);
}

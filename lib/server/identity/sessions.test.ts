/** Where better-auth, left to itself, does other than we promise. */
import { afterEach, expect, test, vi } from "vitest";
import { storeOn } from "@/lib/store/sql-store";
import { scratchDatabase, scratchLocation, scratchStore } from "@/lib/store/testing/scratch";
import { log } from "../log";
import { Service } from "../service";
import { Administration } from "./administration";
import { SESSION_MS } from "./groups";
import { signIn, signOut } from "./sessions";

log.level = "error";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

async function signedIn() {
  const location = await scratchLocation();
  await scratchStore(location);
  const database = await scratchDatabase(location);
  const write = vi.fn(database.write);
  const serverWith = (adminToken: string) =>
    new Service(storeOn({ ...database, write }), Date.now, { adminToken });
  const service = serverWith("one token");
  const credentials = { email: "lead@example.com", password: "twelve letters" };
  await new Administration(service).putPerson({ name: "A lead", ...credentials });
  const [cookie] = (await signIn(service, credentials)).headers.getSetCookie();
  return { service, serverWith, write, headers: new Headers({ cookie: cookie.split(";")[0] }) };
}

test("a sign-out that could not end the session says so", async () => {
  const { service, write, headers } = await signedIn();
  write.mockRejectedValueOnce(new Error("it closed the connection"));
  await expect(signOut(service, headers)).rejects.toMatchObject({ code: "unavailable" });
  await signOut(service, headers);
  expect(await service.identity.callerOf(headers)).toBeUndefined();
});

test("an expired session is turned away without a write", async () => {
  const { service, write, headers } = await signedIn();
  write.mockClear();
  vi.setSystemTime(Date.now() + SESSION_MS + 1);
  expect(await service.identity.callerOf(headers)).toBeUndefined();
  expect(write).not.toHaveBeenCalled();
});

test("a new admin token ends sessions, whatever secret the environment offers better-auth", async () => {
  vi.stubEnv("BETTER_AUTH_SECRETS", "1:the secret of some other program on this machine");
  const { serverWith, headers } = await signedIn();
  expect(await serverWith("one token").identity.callerOf(headers)).toBeDefined();
  expect(await serverWith("another").identity.callerOf(headers)).toBeUndefined();
});

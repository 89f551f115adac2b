import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ADMIN_TOKEN, callAs, PASSWORD, startSignInServer } from "@/e2e/testing/sign-in";
import * as c from "@/lib/engine/testing/commands";
import { inProject } from "@/scripts/support/project.js";
import { C, serverWith } from "./testing/tenants";

const SESSION = "/api/v1/session";
let world: Awaited<ReturnType<typeof serverWith>>;
let dataDir: string;

beforeAll(async () => {
  dataDir = await mkdtemp(path.join(tmpdir(), "apportion-sign-in-"));
  world = await serverWith([c.node("n1", "8")], { APPORTION_DATA_DIR: dataDir });
}, 120_000);
afterAll(async () => {
  await world.server.stop();
  await rm(dataDir, { recursive: true });
});

const signIn = (email: string, password = PASSWORD) =>
  callAs(world.server.url)("POST", SESSION, { email, password });
const statusWith = async (credentials: string | Record<string, string>) =>
  (await callAs(world.server.url, credentials)("GET", C)).status;

function add(email: string) {
  return world.must("POST", "/api/v1/people", {
    name: "Lead",
    email,
    password: PASSWORD,
    grants: [{ cluster: "main", role: "eng", level: "lead" }],
  });
}

test("a person signs in, is named in the trail, changes their password and signs out", async () => {
  await add("one@example.com");
  const [first, second] = [await signIn("One@Example.com "), await signIn("one@example.com")];
  expect(first.headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Lax/);
  const as = callAs(world.server.url, { cookie: first.cookie });
  expect((await as("POST", `${C}/changes`, { commands: [c.work("eng", "1")] })).status).toBe(200);
  expect((await world.must("GET", `${C}/audit`)).items[0].actor).toBe("Lead <one@example.com>");
  const foreign = callAs(world.server.url, { cookie: first.cookie, origin: "https://example.com" });
  expect((await foreign("POST", `${C}/changes`, { commands: [] })).status).toBe(403);

  expect(
    (await as("PUT", `${SESSION}/password`, { current: "wrong", password: `${PASSWORD}2` })).status,
  ).toBe(400);
  const { cookie } = await as("PUT", `${SESSION}/password`, {
    current: PASSWORD,
    password: `${PASSWORD}2`,
  });
  expect([await statusWith({ cookie }), await statusWith({ cookie: second.cookie })]).toEqual([
    200, 401,
  ]);
  await callAs(world.server.url, { cookie })("DELETE", SESSION);
  expect(await statusWith({ cookie })).toBe(401);
});

test("an administrator's edit of a person holds at once", async () => {
  const { id, name, email } = await add("two@example.com");
  const { cookie } = await signIn(email);
  expect(
    (await world.admin("POST", "/api/v1/people", { name, email: "TWO@example.com" })).status,
  ).toBe(409);
  await world.must("PUT", `/api/v1/people/${id}`, { name, email, grants: [] });
  expect(await statusWith({ cookie })).toBe(403);
  await world.must("DELETE", `/api/v1/people/${id}`);
  expect([await statusWith({ cookie }), (await signIn(email)).status]).toEqual([401, 401]);
});

test("failed sign-ins are slowed, alike for an address that nobody has, and there is no sign-up", async () => {
  await add("three@example.com");
  for (const email of ["three@example.com", "nobody@example.com"]) {
    const tries = await Promise.all(Array.from({ length: 8 }, () => signIn(email, "wrong")));
    expect(tries.map(({ status }) => status).sort()).toEqual([
      401, 401, 401, 401, 401, 429, 429, 429,
    ]);
  }
  await expect
    .poll(async () => (await signIn("three@example.com")).status, {
      timeout: 30_000,
      interval: 500,
    })
    .toBe(200);
  const signUp = { name: "n", email: "new@example.com", password: PASSWORD };
  expect((await world.admin("POST", "/api/v1/auth/sign-up/email", signUp)).status).toBe(404);
});

test("a token is shown once, stored hashed, revoked at once, and expires", async () => {
  const grants = [{ cluster: "main", level: "viewer" }];
  const { id, token } = await world.must("POST", "/api/v1/tokens", { name: "script", grants });
  expect([await statusWith(token), await statusWith({ authorization: `token=${token}` })]).toEqual([
    200, 200,
  ]);
  expect(await statusWith(token.slice(0, -1) + (token.endsWith("A") ? "B" : "A"))).toBe(401);
  const stored = readdirSync(dataDir).map((file) =>
    readFileSync(path.join(dataDir, file), "latin1"),
  );
  const everything = [
    ...stored,
    world.server.output(),
    (await world.admin("GET", "/api/v1/tokens")).text,
  ].join();
  for (const secret of [token.slice(-30), PASSWORD, ADMIN_TOKEN])
    expect(everything.includes(secret)).toBe(false);
  await world.must("DELETE", `/api/v1/tokens/${id}`);
  expect(await statusWith(token)).toBe(401);

  const brief = await world.must("POST", "/api/v1/tokens", {
    name: "brief",
    grants,
    expiresAt: new Date(Date.now() + 3_000).toISOString(),
  });
  await expect.poll(() => statusWith(brief.token), { timeout: 30_000, interval: 250 }).toBe(401);
});

test("Mesos's calls take a reservation only under the token's own name", async () => {
  const as = callAs(world.server.url, {
    authorization: `token=${await world.tokenFor("kafka", { role: "eng", level: "lead" })}`,
  });
  const reserve = (principal?: string) => {
    const resources = [
      {
        name: "cpus",
        type: "SCALAR",
        scalar: { value: 1 },
        role: "eng",
        reservation: { principal },
      },
    ];
    return as("POST", "/mesos/api/v1", {
      type: "RESERVE_RESOURCES",
      reserve_resources: { agent_id: { value: "n1" }, resources },
    });
  };
  expect([
    (await reserve("other")).status,
    (await reserve()).status,
    (await reserve("kafka")).status,
  ]).toEqual([400, 400, 202]);
});

test("the command line signs in with APPORTION_TOKEN", async () => {
  const get = (token: string) =>
    promisify(execFile)(
      process.execPath,
      [inProject("scripts/apportion.js"), "get", "nodes", "--cluster", "main"],
      {
        env: { ...process.env, APPORTION_URL: world.server.url, APPORTION_TOKEN: token },
      },
    );
  await expect(get("")).rejects.toThrow("Set APPORTION_TOKEN");
  expect((await get(ADMIN_TOKEN)).stdout).toContain("n1");
});

test("behind a TLS proxy, the cookie is secure and the public origin may write", async () => {
  const origin = "https://apportion.example.com";
  const server = await startSignInServer({ APPORTION_PUBLIC_URL: origin });
  onTestFinished(() => server.stop());
  const person = { email: "admin@example.com", password: PASSWORD };
  await callAs(server.url, ADMIN_TOKEN)("POST", "/api/v1/people", {
    ...person,
    name: "Admin",
    admin: true,
  });
  const { headers, cookie } = await callAs(server.url, { origin })("POST", SESSION, person);
  expect(headers.get("set-cookie")).toMatch(/^__Secure-.*; Secure/);
  const create = (from: string) =>
    callAs(server.url, { cookie, origin: from })("POST", "/api/v1/clusters", { id: "new" });
  expect([(await create(server.url)).status, (await create(origin)).status]).toEqual([403, 201]);
  expect(
    (await callAs(server.url)("GET", "/clusters/demo/nodes?q=a")).headers.get("location"),
  ).toBe("/sign-in?next=%2Fclusters%2Fdemo%2Fnodes%3Fq%3Da");
});

test("a provider that never answers holds up neither passwords nor sessions", async () => {
  const silent = createServer(() => undefined).listen(0, "127.0.0.1");
  await once(silent, "listening");
  const server = await startSignInServer({
    APPORTION_PUBLIC_URL: "http://apportion.example.com",
    APPORTION_OIDC_ISSUER: `http://127.0.0.1:${(silent.address() as AddressInfo).port}`,
    APPORTION_OIDC_CLIENT_ID: "apportion",
  });
  onTestFinished(() => server.stop());
  onTestFinished(() => silent.close().closeAllConnections());
  const person = { email: "admin@example.com", password: PASSWORD };
  await callAs(server.url, ADMIN_TOKEN)("POST", "/api/v1/people", { ...person, name: "Admin" });
  const { cookie } = await callAs(server.url)("POST", SESSION, person);
  expect((await callAs(server.url, { cookie })("GET", SESSION)).status).toBe(200);
});

test("guesses at a short admin token are slowed, and its owner's own calls are not", async () => {
  const server = await startSignInServer({ APPORTION_ADMIN_TOKEN: "short" });
  onTestFinished(() => server.stop());
  const statuses = async (token: string) => {
    const seen = new Set<number>();
    for (let round = 0; round < 12; round++) {
      const calls = Array.from({ length: 50 }, () => callAs(server.url, token)("GET", SESSION));
      for (const { status } of await Promise.all(calls)) seen.add(status);
    }
    return [...seen].sort();
  };
  expect(await statuses("short")).toEqual([200]);
  expect(await statuses("wrong")).toEqual([401, 429]);
});

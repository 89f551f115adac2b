import { expect, onTestFinished, test } from "vitest";
import { ADMIN_TOKEN, callAs, PASSWORD, startSignInServer } from "@/e2e/testing/sign-in";
import { scratchPostgres } from "@/lib/store/testing/scratch";

test("sessions, failed sign-ins and revocations hold across servers", async () => {
  const env = { DATABASE_URL: await (await scratchPostgres()).createDatabase() };
  const [one, two] = await Promise.all([startSignInServer(env), startSignInServer(env)]);
  onTestFinished(async () => void (await Promise.all([one.stop(), two.stop()])));
  const admin = callAs(one.url, ADMIN_TOKEN);
  const person = { name: "Lead", email: "lead@example.com", password: PASSWORD };
  const { id } = JSON.parse(
    (
      await admin("POST", "/api/v1/people", {
        ...person,
        grants: [{ cluster: "demo", role: "ci", level: "lead" }],
      })
    ).text,
  );
  const signIn = (url: string, password: string) =>
    callAs(url)("POST", "/api/v1/session", { email: person.email, password });

  const { cookie } = await signIn(one.url, PASSWORD);
  const stream = await fetch(`${two.url}/api/v1/clusters/demo/events`, { headers: { cookie } });
  expect(stream.status).toBe(200);
  const guesses = await Promise.all(
    [one, two, one, two, one, two].map(({ url }) => signIn(url, "wrong")),
  );
  expect(guesses.map(({ status }) => status).sort()).toEqual([401, 401, 401, 401, 401, 429]);

  await admin("PUT", `/api/v1/people/${id}`, { name: person.name, email: person.email });
  expect(await stream.text()).toContain('data: {"revision":1}');
  expect((await callAs(two.url, { cookie })("GET", "/api/v1/clusters/demo")).status).toBe(403);
});

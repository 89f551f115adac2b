import { expect, test } from "vitest";
import { isLoopbackHost, readConfig } from "./config.js";

test("unset and empty variables give the defaults", () => {
  expect(readConfig({ PORT: "", DATABASE_URL: "" })).toEqual({ host: "127.0.0.1", port: 3000 });
});

test("reads every setting", () => {
  const databaseUrl = "postgresql://localhost/books";
  const env = {
    PORT: "80",
    APPORTION_HOST: "[::1]",
    APPORTION_DATA_DIR: "data",
    DATABASE_URL: databaseUrl,
  };
  expect(readConfig(env)).toEqual({ host: "::1", port: 80, dataDir: "data", databaseUrl });
});

test.each([
  ["PORT", "0"],
  ["PORT", "65536"],
  ["PORT", "80.5"],
  ["PORT", "http"],
  ["APPORTION_HOST", "0.0.0.0"],
  ["APPORTION_LOG_LEVEL", "verbose"],
  ["APPORTION_ADMIN_TOKEN", "a secret"],
  ["APPORTION_PUBLIC_URL", "https://user:secret@example.com"],
  ["DATABASE_URL", "mysql://user:secret@localhost/books"],
])("refuses %s=%s by name, and repeats no secret", (name, value) => {
  expect(() => readConfig({ [name]: value })).toThrow(new RegExp(`^${name} (?!.*secret)`));
});

test("only loopback names count as loopback", () => {
  const loopback = ["localhost", "LOCALHOST", "127.0.0.1", "127.255.0.9", "::1", "[::1]"];
  const others = ["", "::", "127.0.0.256", "127.0.0.1.example", "localhost.example", "128.0.0.1"];
  expect([...loopback, ...others].filter(isLoopbackHost)).toEqual(loopback);
});

test("the admin token turns sign-in on, and allows any address", () => {
  const env = { APPORTION_ADMIN_TOKEN: "t", APPORTION_HOST: "0.0.0.0" };
  expect(readConfig(env)).toMatchObject({ host: "0.0.0.0", signIn: { adminToken: "t" } });
  const provider = {
    APPORTION_OIDC_ISSUER: "https://id.example.com/",
    APPORTION_OIDC_CLIENT_ID: "c",
  };
  expect(() => readConfig(provider)).toThrow("Set APPORTION_ADMIN_TOKEN");
  expect(() => readConfig({ ...env, ...provider })).toThrow("and APPORTION_PUBLIC_URL");
  expect(
    readConfig({ ...env, ...provider, APPORTION_PUBLIC_URL: "https://A.example.com/" }).signIn,
  ).toMatchObject({
    publicUrl: "https://a.example.com",
    oidc: { issuer: "https://id.example.com", groupsClaim: "groups" },
  });
});

test("a yes that is not written as true is refused, and not taken for a no", () => {
  const trusting = (written: string) =>
    readConfig({
      APPORTION_ADMIN_TOKEN: "t",
      APPORTION_PUBLIC_URL: "https://a.example.com",
      APPORTION_OIDC_ISSUER: "https://id.example.com",
      APPORTION_OIDC_CLIENT_ID: "c",
      APPORTION_OIDC_TRUST_EMAILS: written,
    }).signIn?.oidc?.trustsEmails;
  expect(["true", "false", ""].map(trusting)).toEqual([true, false, false]);
  expect(() => trusting("1")).toThrow("must be one of true, false");
});

import { writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../testing/scratch";
import { loadConfig } from "./kubeconfig";

afterEach(() => void vi.unstubAllEnvs());

/** As kubeadm writes it, with the same names for every cluster's server and user. */
const kubeconfig = (name: string, { current = name, cluster = name } = {}) =>
  JSON.stringify({
    "current-context": current,
    clusters: [{ name: cluster, cluster: { server: `https://${name}.invalid` } }],
    users: [{ name: "admin", user: { token: name } }],
    contexts: [{ name, context: { cluster, user: "admin" } }],
  });

/** The server chosen, with KUBECONFIG listing these files. Undefined is one that is missing. */
function serverWith(texts: (string | undefined)[], flags = {}) {
  const folder = scratchFolder();
  const files = texts.map((text, at) => {
    if (text !== undefined) writeFileSync(path.join(folder, `${at}`), text);
    return path.join(folder, `${at}`);
  });
  vi.stubEnv("KUBECONFIG", files.join(path.delimiter));
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "");
  return loadConfig(flags).getCurrentCluster()?.server;
}

// prettier-ignore
test.each([
  ["the first current context", [kubeconfig("a"), kubeconfig("b")], {}, "a"],
  ["a later one, where the first file has none", [kubeconfig("a", { current: "" }), kubeconfig("b")], {}, "b"],
  ["a context of a later file", [kubeconfig("a"), kubeconfig("b")], { context: "b" }, "b"],
  ["the first of two clusters of one name", [kubeconfig("a"), kubeconfig("b", { cluster: "a" })], { context: "b" }, "a"],
  ["what follows a missing file and an empty one", [undefined, "", kubeconfig("b")], {}, "b"],
])("of several files it takes, as kubectl does, %s", (_, texts, flags, server) => {
  expect(serverWith(texts, flags)).toBe(`https://${server}.invalid`);
});

test("it says why there is no cluster to read", () => {
  expect(() => serverWith([undefined])).toThrow("no kubeconfig with a current context");
  expect(() => serverWith([kubeconfig("a")], { context: "b" })).toThrow("has no context b");
  expect(() => serverWith(["{"])).toThrow("cannot be read");
  expect(() => serverWith([kubeconfig("a")], { kubeconfig: "missing" })).toThrow("cannot be read");
});

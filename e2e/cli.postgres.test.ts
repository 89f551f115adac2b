import { readdirSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { launchCommand } from "@/lib/cli/testing/launch";
import { scratchFolder } from "@/lib/cli/testing/scratch";
import { POSTGRES_PASSWORD, queryPostgres } from "@/lib/store/testing/postgres-server";
import { scratchPostgres } from "@/lib/store/testing/scratch";
import { startServer } from "./testing/server";

async function output(args: string[], input?: string) {
  const { code, stdout, stderr } = await launchCommand(args, { input }).ended;
  expect(code, stderr).toBe(0);
  return stdout;
}

async function serverOn(env: Record<string, string>) {
  const server = await startServer(env);
  onTestFinished(server.stop);
  return ["--server", server.url, "--cluster", "prod"];
}

const contentsOf = async (server: string[]) => [
  await output(["export", ...server]),
  await output(["get", "audit", "--json", ...server]),
];

test("carries a running SQLite server to a running PostgreSQL one, and back", async () => {
  const [dataDir, secondDir] = [scratchFolder(), scratchFolder()];
  const databaseUrl = await (await scratchPostgres()).createDatabase();
  const sqlite = await serverOn({ APPORTION_DATA_DIR: dataDir });
  const postgres = await serverOn({ DATABASE_URL: databaseUrl });
  await output(["import", "--nodes", "-", ...sqlite], "name,cpu,memory_gib\nnœud-1,4,16\n");
  const workload = "[{type: putWorkload, name: web, replicas: 2500, requests: {cpu: 1}}]";
  await output(["apply", ...sqlite], workload);

  const file = `${scratchFolder()}/all.backup`;
  await output(["backup", file, "--data-dir", dataDir]);
  const restored = await output(["restore", file, "--replace", "--database-url", databaseUrl]);
  expect(restored).toMatch(/^Restored 2 clusters .* to the PostgreSQL database\.\n$/);
  expect(await contentsOf(postgres)).toEqual(await contentsOf(sqlite));

  await output(["apply", ...postgres], "[{type: scaleWorkload, workload: web, replicas: 2}]");
  const piped = await output(["backup", "-", "--database-url", databaseUrl]);
  await output(["restore", "-", "--data-dir", secondDir], piped);
  const back = await serverOn({ APPORTION_DATA_DIR: secondDir });
  expect(await contentsOf(back)).toEqual(await contentsOf(postgres));
}, 120_000);

test("a backup of the wrong database fails, touches nothing and shows no password", async () => {
  const cwd = scratchFolder();
  const empty = await (await scratchPostgres()).createDatabase();
  for (const [url, exitCode] of [
    [empty, 4],
    [`${empty}_missing`, 6],
  ] as const) {
    const env = { DATABASE_URL: url };
    const { code, stderr } = await launchCommand(["backup", "saved"], { cwd, env }).ended;
    expect(code, stderr).toBe(exitCode);
    expect(stderr).not.toContain(POSTGRES_PASSWORD);
  }
  expect(readdirSync(cwd)).toEqual([]);
  expect(await queryPostgres(empty, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'")).toEqual(
    [],
  );
});

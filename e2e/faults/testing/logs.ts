import type { TestServer } from "@/e2e/testing/server";

/** The log's events. The start also prints a greeting for people, which is left out. */
export function eventsOf(server: TestServer): Record<string, unknown>[] {
  const lines = server.output().split("\n").slice(0, -1);
  return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
}

/** What it printed after its greeting that is not an event. */
export function plainLinesOf(server: TestServer) {
  const lines = server.output().split("\n");
  const greeted = lines.findIndex((line) => line.includes("is running at"));
  return lines.slice(greeted + 1).filter((line) => line !== "" && !line.startsWith("{"));
}

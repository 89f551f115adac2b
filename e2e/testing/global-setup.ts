import { mkdir, writeFile } from "node:fs/promises";
import { inProject } from "@/scripts/support/project.js";
import { startServer } from "./server";

/** One server for the whole run. The workers read the configuration again, and find its address. */
export default async function startSharedServer() {
  const server = await startServer();
  process.env.APPORTION_TEST_URL = server.url;
  return async () => {
    await server.stop();
    await mkdir(inProject("test-results"), { recursive: true });
    await writeFile(inProject("test-results/server.log"), server.output());
  };
}

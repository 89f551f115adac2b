import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { PROGRESS_TYPE } from "@/lib/model/progress";
import { Client } from "./client";
import { followImport } from "./import";

async function clientOf(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return new Client({ server: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` }, {});
}

const failure = (exitCode: number, text: string) => ({
  exitCode,
  message: expect.stringContaining(text),
});

test("a flag wins over its variable, and an empty variable is unset", async () => {
  const env = { APPORTION_URL: "http://localhost:1/under/", APPORTION_CLUSTER: "a" };
  expect(new Client({}, env).server).toBe("http://localhost:1/under");
  expect(new Client({ server: "http://localhost:2" }, env).server).toBe("http://localhost:2");
  expect(new Client({}, { APPORTION_URL: "" }).server).toBe("http://127.0.0.1:3000");
  expect(await new Client({}, env).cluster()).toBe("a");
  expect(await new Client({ cluster: "b" }, env).cluster()).toBe("b");
});

test.each(["localhost:3000", "3000", "http://me:secret@localhost"])("refuses %s", (server) => {
  expect(() => new Client({ server }, {})).toThrow(/^--server(?!.*secret)/);
});

test.each([
  [200, "<html>", 1],
  [200, "{}", 1],
  [404, '{"error": "Not found"}', 1],
  [502, "Bad gateway", 6],
])("tells some other server's %i %s from the API", async (status, body, exitCode) => {
  const client = await clientOf((_, reply) => reply.writeHead(status).end(body));
  await expect(client.cluster()).rejects.toMatchObject(failure(exitCode, "not as Apportion's"));
});

test.each([
  [false, true],
  [true, false],
])("when a connection breaks with dryRun %s, doubt is %s", async (dryRun, isInDoubt) => {
  const client = await clientOf((request) => request.socket.destroy());
  const error = await client.write("a", "changes", { dryRun }, "{}", {}).catch((one) => one);
  expect([error.exitCode, /may have been applied/.test(error.message)]).toEqual([6, isInDoubt]);
});

test.each(["end", "destroy"] as const)(
  "an import whose stream stops early by %s is no success",
  async (stop) => {
    let stopReply = () => {};
    const client = await clientOf((_, reply) => {
      reply.writeHead(200, { "content-type": PROGRESS_TYPE }).write('{"stage":"placing"}\n');
      stopReply = () => reply[stop]();
    });
    const stages: string[] = [];
    const reply = await client.write("a", "imports", {}, "", {});
    const outcome = followImport(client, reply, (stage) => {
      stages.push(stage);
      stopReply();
    });
    await expect(outcome).rejects.toMatchObject(failure(6, "may have been applied"));
    expect(stages).toEqual(["placing"]);
  },
);

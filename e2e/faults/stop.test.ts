import { expect, test } from "vitest";
import { bodyOf, ClusterClient, PATIENTLY, unlessCutOff } from "./testing/client";
import { scratchFolder, scratchServer } from "./testing/scratch";
import { Upload } from "./testing/upload";
import { Writers } from "./testing/writers";

/** 128 plus the signal's number. A server that gave up waiting exits with 1. */
const ENDED_BY_SIGTERM = 143;

test("SIGTERM answers the writes in flight, and busy clients cannot keep the server up", async () => {
  const env = { APPORTION_DATA_DIR: scratchFolder() };
  const server = await scratchServer(env);
  const cluster = await new ClusterClient(server, "edited").create();
  const writers = new Writers(6);
  const writing = writers.writeUntilStopped(cluster);
  await expect.poll(() => writers.acknowledged, PATIENTLY).toBeGreaterThan(20);

  await server.stop();
  expect(server.exitCode()).toBe(ENDED_BY_SIGTERM);
  expect(await writing).toEqual([]);
  const restarted = new ClusterClient(await scratchServer(env), "edited");
  expect(await writers.judge(restarted), "batches stored but not answered").toBe(0);
});

test("SIGTERM ends event streams, even for a client that connects again at once", async () => {
  const server = await scratchServer();
  const demo = new ClusterClient(server, "demo");
  let stream = await unlessCutOff(demo.listen());
  const stopped = server.stop();
  for (let again = 0; stream && again < 100; again++) {
    await stream.ended;
    stream = await unlessCutOff(demo.listen());
  }
  await stopped;
  expect(stream).toBeUndefined();
  expect(server.exitCode()).toBe(ENDED_BY_SIGTERM);
});

test("SIGTERM lets a large import finish", { timeout: 120_000 }, async () => {
  const env = { APPORTION_DATA_DIR: scratchFolder() };
  const server = await scratchServer(env);
  const upload = new Upload(1);
  let stopped: Promise<void> | undefined;
  const reply = await upload.sendTo(new ClusterClient(server, "large"), {
    onStage: (stage) => stage === "placing" && (stopped = server.stop()),
  });
  await stopped;
  expect(server.exitCode()).toBe(ENDED_BY_SIGTERM);

  const restarted = new ClusterClient(await scratchServer(env), "large");
  expect(await restarted.summary()).toEqual(bodyOf(reply).cluster);
  await upload.expectWholeIn(restarted);
});

import { expect, test } from "vitest";
import { node, work } from "@/lib/engine/testing/commands";
import { LIMITS } from "@/lib/model/limits";
import { bodyOf, ClusterClient } from "./testing/client";
import { scratchServer } from "./testing/scratch";

const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=256" };

test("a server with a small heap refuses what would fill it, and goes on", async () => {
  const server = await scratchServer(SMALL_HEAP);
  const first = await new ClusterClient(server, "first").create(node("n1", "4"));
  const refusalOf = async (reply: ReturnType<typeof first.change>) => {
    const { status, body } = await reply;
    return status === 200 ? undefined : `${status} ${body.error?.message}`;
  };
  expect(await refusalOf(first.change([work("a", "1", 1e9)]))).toMatch(/^413 .* replicas/);
  const manyAtTheLimit = Array.from({ length: 4_000 }, (_, at) =>
    work(`r${at}`, "1", LIMITS.replicas),
  );
  expect(await refusalOf(first.change(manyAtTheLimit))).toMatch(/^413 .*the limit of/);

  // Each of these is within every limit on counts.
  const filled: ClusterClient[] = [];
  let refusal: string | undefined;
  while (!refusal && filled.length < 20) {
    filled.push(await new ClusterClient(server, `c${filled.length}`).create());
    refusal = await refusalOf(filled.at(-1)!.change([work("a", "1", LIMITS.replicas)]));
  }
  expect(refusal).toMatch(/^413 .*MiB of memory/);
  expect((await filled.pop()!.summary()).counts.workloads).toBe(0);

  for (const cluster of filled) await cluster.delete();
  bodyOf(await first.change([work("a", "1", 2)]));
  expect((await first.summary()).counts).toMatchObject({ workloads: 1, running: 2 });
});

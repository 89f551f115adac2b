/** Follows a cluster and pushes what changes, for as long as it is not stopped. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { MirrorWriter } from "@/lib/formats/kubernetes/mirror";
import type { MirrorFile } from "@/lib/formats/kubernetes/mirror-file";
import { counted } from "@/lib/model/format";
import { HEARTBEAT_MS } from "@/lib/model/reported";
import { runToEnd } from "@/lib/model/steps";
import { ApiRefusal } from "../client";
import { Follower, type Surroundings } from "./follower";

const WATCHED = ["Namespace", "Node", "ResourceQuota", "LimitRange", "Pod"] as const;
const SAMPLED = ["NodeMetrics", "PodMetrics"] as const;
const PAUSES_PER_SAMPLE = 60;
const LONGEST_PAUSES = 10;

/** Trying again cannot mend these. */
const FATAL = ["unauthenticated", "forbidden", "already-exists"];

export type Push = (file: MirrorFile) => Promise<void>;

function isEmpty({ nodes, roles, workloads, since }: MirrorFile): boolean {
  return (
    since !== undefined &&
    [nodes, roles, workloads, since.nodes, since.roles, since.workloads].every(
      ({ length }) => length === 0,
    )
  );
}

/** Where metrics-server does not answer, use is unknown: no old sample stays. */
async function sample(around: Surroundings): Promise<void> {
  for (let hadSamples: boolean | undefined; !around.stop.aborted;) {
    const lists = await Promise.allSettled(
      SAMPLED.map((kind) => new Follower(kind, around).list()),
    );
    SAMPLED.forEach(
      (kind, at) => lists[at]?.status === "rejected" && around.inventory.replace(kind, []),
    );
    const hasSamples = lists.some(({ status }) => status === "fulfilled");
    if (hasSamples !== hadSamples)
      around.say(
        hasSamples
          ? "metrics-server answers, so use is measured."
          : "metrics-server does not answer, so use is unknown.",
      );
    hadSamples = hasSamples;
    await sleep(around.pauseMs * PAUSES_PER_SAMPLE, undefined, { signal: around.stop }).catch(
      () => {},
    );
  }
}

/** While any list is missing or any watch is down it sends nothing, and so the mirror goes stale. */
async function publish(
  around: Surroundings,
  followers: readonly Follower[],
  push: Push,
): Promise<void> {
  const writer = new MirrorWriter(around.inventory);
  let last: { feed: string; at: number } | undefined;
  let [trouble, failures] = ["", 0];
  for (
    ;
    !around.stop.aborted;
    await sleep(around.pauseMs * Math.min(failures + 1, LONGEST_PAUSES))
  ) {
    if (!followers.every(({ isCurrent }) => isCurrent)) continue;
    const [feed, at] = [randomUUID(), Date.now()];
    const file = runToEnd(last ? writer.changes(last.feed, at) : writer.whole(at));
    if (isEmpty(file) && at - (last?.at ?? 0) < HEARTBEAT_MS) continue;
    try {
      await push({ ...file, feed });
      if (!file.since)
        around.say(
          `Mirroring ${counted(file.nodes.length, "node")} and ${counted(file.tasks.length, "pod")}.`,
        );
      [last, trouble, failures] = [{ feed, at }, "", 0];
    } catch (error) {
      const code = error instanceof ApiRefusal ? error.body.error.code : undefined;
      if (FATAL.includes(code ?? "")) throw error;
      // Whether it arrived is unknown, so the next is whole.
      last = undefined;
      if (code === "missed-update") continue;
      const [line = ""] = (error as Error).message.split("\n");
      if (line !== trouble) around.say(`Cannot push, and trying again: ${line}`);
      [trouble, failures] = [line, failures + 1];
    }
  }
}

export async function runConnector(around: Surroundings, push: Push): Promise<void> {
  const followers = WATCHED.map((kind) => new Follower(kind, around));
  await Promise.all([
    ...followers.map((one) => one.run()),
    sample(around),
    publish(around, followers, push),
  ]);
}

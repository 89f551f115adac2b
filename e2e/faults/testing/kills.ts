/** Kills a server again and again while it writes, and holds each restart to what clients were told. */
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { startServer } from "@/e2e/testing/server";
import { Random } from "@/lib/engine/testing/random";
import type { WriteStage } from "@/lib/model/progress";
import { expectSoundBooks } from "./books";
import { bodyOf, ClusterClient, unlessCutOff } from "./client";
import { Upload } from "./upload";
import { Writers } from "./writers";

const WRITERS = 4;
const LONGEST_WRITING_MS = 300;

export interface KillOptions {
  /** Names the database. */
  readonly env: Record<string, string>;
  readonly kills: number;
  readonly seed: number;
  /** No further kill is begun after this long. */
  readonly minutes: number;
}

/** An import, with how long it last took, so that kills can be spread over all of it. */
class TimedImport {
  readonly upload: Upload;
  private readonly took: Record<"all" | "saving", number>;

  constructor(scale: number) {
    this.upload = new Upload(scale);
    this.took = { all: 200 + 6_000 * scale, saving: 50 + 1_500 * scale };
  }

  /** `moment` resolves once `fraction` of the import, or of its saving, should have passed. */
  start(cluster: ClusterClient, aim: "all" | "saving", fraction: number) {
    let reached = () => {};
    const saving = new Promise<void>((resolve) => (reached = resolve));
    const onStage = (stage: WriteStage) => stage === "saving" && reached();
    const reply = unlessCutOff(this.upload.sendTo(cluster, { key: "import", onStage }));
    const from = aim === "saving" ? Promise.race([saving, reply]) : Promise.resolve();
    return { reply, moment: from.then(() => sleep(fraction * this.took[aim])) };
  }

  async retry(cluster: ClusterClient) {
    const began = performance.now();
    let savingBegan: number | undefined;
    const onStage = (stage: WriteStage) => stage === "saving" && (savingBegan = performance.now());
    const outcome = bodyOf(await this.upload.sendTo(cluster, { key: "import", onStage }));
    if (savingBegan) {
      this.took.all = performance.now() - began;
      this.took.saving = performance.now() - savingBegan;
    }
    return outcome;
  }
}

export async function killRepeatedly({ env, kills, seed, minutes }: KillOptions) {
  const random = new Random(seed);
  const deadline = Date.now() + minutes * 60_000;
  let server = await startServer(env);
  onTestFinished(() => server.kill());
  const current = {
    get url() {
      return server.url;
    },
  };
  const edited = await new ClusterClient(current, "edited").create();
  const imported = new ClusterClient(current, "imported");
  const writers = new Writers(WRITERS);
  const [small, large] = [new TimedImport(0.03), new TimedImport(1)];
  const tally = {
    kills: 0,
    acknowledged: 0,
    storedUnanswered: 0,
    imports: { all: 0, large: 0, aimedAtSaving: 0, absent: 0, storedUnanswered: 0, answered: 0 },
  };

  async function killAt(moment: Promise<unknown>) {
    const killed = moment.then(server.kill);
    const [failures] = await Promise.all([writers.writeUntilStopped(edited), killed]);
    expect(failures).toEqual([]);
    server = await startServer(env);
    tally.storedUnanswered += await writers.judge(edited);
    await writers.retry(edited);
    expect(await writers.judge(edited)).toBe(0);
  }

  async function killDuringImport(timed: TimedImport, aim: "all" | "saving") {
    await imported.create();
    const empty = await imported.summary();
    // Past 1, so that some kills fall just after the commit.
    const { reply, moment } = timed.start(imported, aim, 1.2 * random.fraction());
    await killAt(moment);
    const told = await reply;
    const found = await imported.summary();
    const isAbsent = !told && found.revision === empty.revision;
    if (isAbsent) expect(found).toEqual(empty);
    else await timed.upload.expectWholeIn(imported);

    const outcome = await timed.retry(imported);
    if (told) expect(outcome).toEqual(bodyOf(told));
    if (!isAbsent) expect(found).toEqual(outcome.cluster);
    expect(await imported.summary()).toEqual({ ...outcome.cluster, revision: empty.revision + 1 });
    await timed.upload.expectWholeIn(imported);
    await expectSoundBooks(imported);
    await imported.delete();
    tally.imports.all++;
    if (timed === large) tally.imports.large++;
    if (aim === "saving") tally.imports.aimedAtSaving++;
    tally.imports[isAbsent ? "absent" : told ? "answered" : "storedUnanswered"]++;
  }

  while (tally.kills < kills && Date.now() < deadline) {
    const kill = ++tally.kills;
    try {
      if (kill % 400 === 10) await killDuringImport(large, "saving");
      else if (kill % 400 === 20) await killDuringImport(large, "all");
      else if (kill % 4 === 0) await killDuringImport(small, kill % 12 === 0 ? "all" : "saving");
      else await killAt(sleep(random.fraction() * LONGEST_WRITING_MS));
    } catch (cause) {
      throw new Error(`Kill ${kill} of seed ${seed} failed.\n${server.output()}`, { cause });
    }
    tally.acknowledged = writers.acknowledged;
    if (kill % 50 === 0) console.log(JSON.stringify(tally));
  }
  console.log(JSON.stringify(tally));
  return tally;
}

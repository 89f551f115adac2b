/** Runs replays, which read a cluster and write nothing. */
import { drawJobs } from "@/lib/engine/replay/demand";
import { type Scenario, scenarioOf } from "@/lib/engine/replay/presets";
import { Replay } from "@/lib/engine/replay/replay";
import { stageOf } from "@/lib/engine/replay/stage";
import type { ClusterState } from "@/lib/engine/state";
import { type DemandOptions, readDemand } from "@/lib/formats/csv/demand";
import type { UploadedFile } from "@/lib/formats/upload";
import { roleField } from "@/lib/model/fields";
import type { Diagnostic } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { Refusal } from "@/lib/model/refusal";
import { type Job, type Preset, type ReplayRequest, replaySchema } from "@/lib/model/replay";
import type { Steps } from "@/lib/model/steps";
import { measurementsOf, type ReplayResult } from "@/lib/views/api/replay";
import { jsonText } from "@/lib/views/query";
import { breathing } from "./breathe";
import { hasErrors, refuseImport } from "./import-refusal";
import { importOptionsSchema } from "./imports";
import { requireMemory } from "./memory";

/** The fields that go with a file. */
export const replayFormSchema = importOptionsSchema
  .pick({ roleColumn: true, decimal: true, dateOrder: true })
  .extend({
    role: roleField.optional().describe("The role of rows that name none."),
    policies: jsonText
      .pipe(replaySchema.shape.policies.unwrap())
      .optional()
      .describe("As in a JSON body, written as JSON."),
    existing: replaySchema.shape.existing,
  });

export interface Order extends ReplayRequest {
  readonly log?: { readonly file: UploadedFile; readonly options: DemandOptions };
}

export function orderOfJson(body: unknown): Order {
  const order = parseOrRefuse(replaySchema, body);
  if (order.preset ?? order.demand) return order;
  const message = "Give a demand or a preset, or send a CSV file as multipart/form-data.";
  throw new Refusal("invalid", message, { field: "demand" });
}

export function orderOfFiles(files: readonly UploadedFile[], fields: unknown): Order {
  const { policies, existing, ...options } = parseOrRefuse(replayFormSchema, fields);
  const [file] = files;
  if (file && files.length === 1) return { policies, existing, seed: 0, log: { file, options } };
  throw new Refusal("invalid", "A replay takes one CSV file.", { field: "file" });
}

function* scenariosFor(state: ClusterState, now: number): Steps<Record<Preset, Scenario>> {
  const stage = yield* stageOf(state, "clear");
  return {
    spark: yield* scenarioOf("spark", stage, now),
    jenkins: yield* scenarioOf("jenkins", stage, now),
  };
}

export function presetsFor(state: ClusterState, now: number): Promise<Record<Preset, Scenario>> {
  return breathing(scenariosFor(state, now));
}

function* withPreset(order: Order, state: ClusterState, now: number): Steps<Order> {
  if (!order.preset) return order;
  const scenario = yield* scenarioOf(order.preset, yield* stageOf(state, "clear"), now);
  const { demand, policies } = parseOrRefuse(replaySchema, scenario);
  return { demand, policies, existing: "clear", ...order };
}

function* jobsOf({
  log,
  demand = [],
  seed,
}: Order): Steps<{ jobs: Job[]; diagnostics: Diagnostic[] }> {
  if (!log) return { jobs: yield* drawJobs(demand, seed), diagnostics: [] };
  const read = yield* readDemand(log.file, log.options);
  if (!hasErrors(read.diagnostics)) return read;
  throw refuseImport("invalid", read.diagnostics, undefined, "replayed");
}

const AS_IT_IS = [{ name: "As it is", changes: [] }];

/** `onStart` is given the replay once its demand is known, so that its progress can be followed. */
export function* replaying(
  state: ClusterState,
  asked: Order,
  now: number,
  onStart?: (replay: Replay) => void,
): Steps<ReplayResult> {
  const order = yield* withPreset(asked, state, now);
  const { jobs, diagnostics } = yield* jobsOf(order);
  const { existing = "keep" } = order;
  const stage = yield* stageOf(state, existing);
  const replay = new Replay(stage, order.policies ?? AS_IT_IS, now);
  onStart?.(replay);
  const measured = yield* measurementsOf(yield* replay.run(jobs));
  return {
    revision: state.cluster.revision,
    existing,
    jobs: jobs.length,
    ...measured,
    diagnostics,
  };
}

export interface Following {
  readonly signal: AbortSignal;
  /** Hears of each whole percent, as a fraction. */
  readonly onProgress?: (progress: number) => void;
}

let running = 0;

export async function runReplay(
  state: ClusterState,
  order: Order,
  now: number,
  { signal, onProgress }: Following,
): Promise<ReplayResult> {
  if (running >= LIMITS.replaysAtOnce) {
    const message = `This is past the limit of ${LIMITS.replaysAtOnce} replays at once. Try again when one has ended.`;
    throw new Refusal("too-many-requests", message);
  }
  let replay: Replay | undefined;
  let told: number | undefined;
  running++;
  try {
    return await breathing(
      replaying(state, order, now, (started) => (replay = started)),
      () => {
        if (signal.aborted)
          throw new Refusal("unavailable", "A replay was stopped before its end.");
        requireMemory();
        const progress = Math.floor(100 * (replay?.progress ?? 0)) / 100;
        if (progress !== told) onProgress?.((told = progress));
      },
    );
  } finally {
    running--;
  }
}

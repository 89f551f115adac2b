/** An import that makes or refreshes the mirror of a Kubernetes cluster. */
import { requireSoundWorkload } from "@/lib/engine/commands/workload-checks";
import { decideObservation } from "@/lib/engine/observe";
import type { ClusterState } from "@/lib/engine/state";
import { taskSpecOf } from "@/lib/engine/task-spec";
import type { UploadedFile } from "@/lib/formats/csv/types";
import { Dump } from "@/lib/formats/kubernetes/dump";
import {
  type MirrorFile,
  observationOf,
  readMirrorFile,
} from "@/lib/formats/kubernetes/mirror-file";
import type { Report } from "@/lib/formats/report";
import { listed } from "@/lib/model/format";
import { NO_PORTS } from "@/lib/model/ports";
import { Refusal } from "@/lib/model/refusal";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import type { Documents } from "./import-documents";
import { refuseImport } from "./import-refusal";
import type { Replacing, Understood } from "./imports";
import { replacementWarning } from "./replacement";

const BYTES_PER_STEP = 16 * 1024;

function* readDump(
  files: readonly UploadedFile[],
  report: Report,
  nestUnder: string | undefined,
  now: number,
): Steps<MirrorFile | undefined> {
  const dump = new Dump(report, nestUnder);
  for (const { name, bytes } of files) {
    const file = dump.open(name);
    for (let at = 0; at < bytes.length; at += BYTES_PER_STEP) {
      file.push(bytes.subarray(at, at + BYTES_PER_STEP));
      yield;
    }
    file.end();
  }
  return yield* dump.finish(now);
}

export interface KubernetesFiles {
  readonly dumps: readonly UploadedFile[];
  readonly nestUnder: string | undefined;
  readonly now: number;
}

export function* understandKubernetes(
  base: ClusterState,
  { dumps, nestUnder, now }: KubernetesFiles,
  { report, mirrors: [sent] }: Documents,
  { replace, ignored, fingerprint }: Replacing,
): Steps<Understood> {
  const file = yield* sent ? readMirrorFile(sent) : readDump(dumps, report, nestUnder, now);
  if (!file || report.failed) throw refuseImport("invalid", report.diagnostics());
  const { mirror } = base.cluster;
  if (file.since && file.since.feed !== mirror?.feed) {
    throw new Refusal(
      "missed-update",
      "This update does not follow the cluster's last. Send the whole of it.",
    );
  }
  yield* pace(file.shapes, (shape) => {
    const record = { name: "a pod", role: DEFAULT_ROLE, replicas: 1, ports: NO_PORTS, ...shape };
    requireSoundWorkload(record, taskSpecOf(record));
  });
  const observation = yield* observationOf(file);
  const note = report.about(sent?.file ?? dumps[0]?.name ?? "");
  const warning = mirror?.platform === "kubernetes" ? undefined : replacementWarning(base, replace);
  if (warning) note.warning(warning);
  const unused = ignored.filter((option) => sent || option !== "nestUnder");
  if (unused.length > 0) note.warning(`These files take no option ${listed(unused)}`);
  return {
    intent: [fingerprint, nestUnder],
    inputs: [],
    replaces: true,
    isRoutine: file.since !== undefined,
    describe: () => ({ diagnostics: report.diagnostics(), files: [], snapshot: file.reading }),
    decide: (at) => decideObservation(base, observation, at),
  };
}

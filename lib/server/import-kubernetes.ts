/** Files that make or refresh the mirror of a Kubernetes cluster. */
import { requireSoundWorkload } from "@/lib/engine/commands/workload-checks";
import { decideObservation } from "@/lib/engine/observe";
import { taskSpecOf } from "@/lib/engine/task-spec";
import { Dump } from "@/lib/formats/kubernetes/dump";
import {
  isMirrorFile,
  type MirrorFile,
  observationOf,
  readMirrorFile,
} from "@/lib/formats/kubernetes/mirror-file";
import { NO_PORTS } from "@/lib/model/ports";
import { Refusal } from "@/lib/model/refusal";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import type { ClusterReader, ClusterReading, Importing } from "./import-reader";
import { withDocument } from "./import-sources";

const BYTES_PER_STEP = 16 * 1024;

const KUBERNETES = {
  platform: "kubernetes",
  alone:
    "Kubernetes's files make an observed cluster, and only a managed copy of that takes others",
} as const;

function* readingOf(
  file: MirrorFile | undefined,
  { base, report }: Importing,
): Steps<ClusterReading | undefined> {
  if (!file || report.failed) return undefined;
  if (file.since && file.since.feed !== base.cluster.mirror?.feed) {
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
  return {
    snapshot: file.reading,
    isRoutine: file.since !== undefined,
    decide: (now) => decideObservation(base, observation, now),
  };
}

/** What `apportion import` and `apportion connect` have already cut down. */
export const mirrorReader: ClusterReader = {
  ...KUBERNETES,
  pick: (sources) => withDocument(sources, isMirrorFile).slice(0, 1),
  options: [],
  *read([{ document }], importing) {
    return yield* readingOf(document && (yield* readMirrorFile(document)), importing);
  },
};

/** What `kubectl get` has saved. */
export const dumpReader: ClusterReader = {
  ...KUBERNETES,
  pick: (sources) => sources.filter(({ format }) => format === "kubernetes"),
  options: ["nestUnder"],
  *read(sources, importing) {
    const dump = new Dump(importing.report, importing.options.nestUnder);
    for (const { name, bytes } of sources) {
      const file = dump.open(name);
      for (let at = 0; at < bytes.length; at += BYTES_PER_STEP) {
        file.push(bytes.subarray(at, at + BYTES_PER_STEP));
        yield;
      }
      file.end();
    }
    return yield* readingOf(yield* dump.finish(importing.now), importing);
  },
};

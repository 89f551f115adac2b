/** Files that make or refresh the mirror of a Kubernetes cluster. */
import { requireSoundWorkload } from "@/lib/engine/commands/workload-checks";
import { decideObservation } from "@/lib/engine/observe";
import { taskSpecOf } from "@/lib/engine/task-spec";
import type { JsonDocument } from "@/lib/formats/documents";
import { Dump } from "@/lib/formats/kubernetes/dump";
import { isMirrorFile, observationOf, readMirrorFile } from "@/lib/formats/kubernetes/mirror-file";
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

function* readMirror(
  document: JsonDocument | undefined,
  { base, report }: Importing,
): Steps<ClusterReading | undefined> {
  const file = document && (yield* readMirrorFile(document));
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
  read: ([{ document }], importing) => readMirror(document, importing),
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
    // By the same checks as if the command had cut it down, so nothing is stored that they refuse.
    const [value, { name }] = [yield* dump.finish(importing.now), sources[0]];
    const document = value && { file: name, report: importing.report.about(name), value };
    return yield* readMirror(document, importing);
  },
};

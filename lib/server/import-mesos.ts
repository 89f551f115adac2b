/** A Mesos master's files, which make or refresh an observed cluster. */
import { decideObservation } from "@/lib/engine/observe";
import { readWeights } from "@/lib/formats/mesos/policies";
import type { Reported } from "@/lib/formats/mesos/reported";
import { mesosReaderOf, observeMesos } from "@/lib/formats/mesos/snapshot";
import type { ClusterReader } from "./import-reader";
import { documentsOf, isEmptyList, withDocument } from "./import-sources";

export const mesosReader: ClusterReader = {
  pick(sources) {
    const own = withDocument(sources, mesosReaderOf);
    return own.length > 0 ? [...own, ...withDocument(sources, isEmptyList)] : [];
  },
  alone: "A master's files make an observed cluster, and only a managed copy of that takes others",
  options: [],
  platform: "mesos",
  *read(sources, { base, report }) {
    const files: Reported[] = [];
    for (const document of documentsOf(sources)) {
      files.push(yield* mesosReaderOf(document)?.() ?? readWeights(document));
    }
    if (report.failed) return undefined;
    const isMirror = base.cluster.mirror?.platform === "mesos";
    const roles = isMirror ? base.roles.values().flatMap(({ record }) => record ?? []) : [];
    const { observation, reading } = yield* observeMesos(files, roles);
    const nothing = isMirror ? undefined : { nodes: [], reservations: [], workloads: [] };
    const whole = { ...observation, contents: observation.contents ?? nothing };
    return { snapshot: reading, decide: (now) => decideObservation(base, whole, now) };
  },
};

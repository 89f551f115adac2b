/** An import of a Mesos master's files, which make or refresh an observed cluster. */
import { decideObservation } from "@/lib/engine/observe";
import type { ClusterState } from "@/lib/engine/state";
import { observeMesos } from "@/lib/formats/mesos/snapshot";
import { listed } from "@/lib/model/format";
import type { Steps } from "@/lib/model/steps";
import type { Documents } from "./import-documents";
import { refuseImport } from "./import-refusal";
import type { Replacing, Understood } from "./imports";
import { replacementWarning } from "./replacement";

export function* understandSnapshot(
  base: ClusterState,
  { report, mesos }: Documents,
  { replace, ignored, fingerprint }: Replacing,
): Steps<Understood> {
  const isMirror = base.cluster.mirror?.platform === "mesos";
  const roles = isMirror ? base.roles.values().flatMap(({ record }) => record ?? []) : [];
  const { observation, reading } = yield* observeMesos(mesos, roles);
  if (report.failed) throw refuseImport("invalid", report.diagnostics());
  const note = report.about(mesos[0]?.file ?? "");
  const warning = isMirror ? undefined : replacementWarning(base, replace);
  if (warning) note.warning(warning);
  if (ignored.length > 0) note.warning(`A master's files take no option ${listed(ignored)}`);
  const nothing = isMirror ? undefined : { nodes: [], reservations: [], workloads: [] };
  const whole = { ...observation, contents: observation.contents ?? nothing };
  return {
    intent: [fingerprint],
    inputs: [],
    replaces: true,
    describe: () => ({ diagnostics: report.diagnostics(), files: [], snapshot: reading }),
    decide: (now) => decideObservation(base, whole, now),
  };
}

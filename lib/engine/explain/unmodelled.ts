/** Where the real platform may answer otherwise than the engine. */
import { listed } from "@/lib/model/format";
import type { TaskSpec } from "@/lib/model/records";
import { tolerates } from "../eligibility";
import type { Diagnosis } from "./diagnosis";

const CORDON = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" } as const;

/** Each of these can only rule out more nodes. */
export function unmodelledIn({ traits }: Pick<TaskSpec, "traits">): readonly string[] {
  return traits?.unmodelled ?? [];
}

export function notModelled(what: readonly string[]): string {
  return `${listed(what)}, which Apportion does not model`;
}

/** The engine starts nothing on a cordoned node, whereas Kubernetes lets in a pod that tolerates that. */
export function cordonedSeatOf({ examiner, verdicts }: Diagnosis): string | undefined {
  const { traits, tolerations } = examiner.task.spec;
  if (!traits || !tolerations?.some((one) => tolerates(one, CORDON))) return undefined;
  return verdicts
    .filter(
      ({ node }) => node.record.state === "cordoned" && !examiner.verdictIfActive(node).failed,
    )
    .map(({ node }) => node.record.name)
    .sort()[0];
}

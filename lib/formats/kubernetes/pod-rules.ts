/** Where a pod may run, in our terms, and what of that we do not model. */
import { z } from "zod";
import { integerIn, isPlainWord } from "@/lib/model/constraint";
import { withoutUnset } from "@/lib/model/equal";
import { constraintField, tolerationsField } from "@/lib/model/fields";
import { parseOrRefuse } from "@/lib/model/parse";
import type { PlacementRules } from "@/lib/model/records";
import type { PodSpec, Requirement } from "./schemas";

const NO_NODE = "!exists(NodeName)";

/** Compiled, since nearly every pod has some. */
const TOLERATIONS = z.compile(tolerationsField);

/** Undefined if our language cannot say it. */
function testOf({ key, operator, values }: Requirement): string | undefined {
  if (!isPlainWord(key) || !values.every((value) => value === "" || isPlainWord(value)))
    return undefined;
  if (operator === "Exists" || operator === "DoesNotExist")
    return `${operator === "Exists" ? "" : "!"}exists(${key})`;
  const isOrder = operator === "Gt" || operator === "Lt";
  if (values.length === 0 || (isOrder && integerIn(values.join()) === undefined)) return NO_NODE;
  // A lone comma is a list of empty values, such as a role's label has.
  return `${key} ${operator.toLowerCase()} (${values.join(", ").trim() || ","})`;
}

function allOf(tests: readonly (string | undefined)[]): string | undefined {
  return tests.includes(undefined) ? undefined : tests.join(" && ");
}

/** "" for none. `pinned` leaves in a match on the node's name, as a daemon's pod has for its own node. */
function constraintOf({ nodeSelector, affinity }: PodSpec, pinned: boolean): string | undefined {
  const selected = Object.entries(nodeSelector)
    .sort()
    .map(([key, value]) => testOf({ key, operator: "In", values: [value] }));
  const required = affinity?.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution;
  if (!required) return allOf(selected);
  const terms = required.nodeSelectorTerms.map(({ matchExpressions, matchFields }) => {
    if (matchExpressions.length + matchFields.length === 0) return NO_NODE;
    const fields = pinned ? matchFields.map((field) => ({ ...field, key: "NodeName" })) : [];
    return allOf([...matchExpressions, ...fields].map(testOf));
  });
  if (terms.includes(undefined)) return undefined;
  if (terms.includes("")) return allOf(selected);
  const any = terms.join(" || ") || NO_NODE;
  return allOf([...selected, terms.length > 1 && selected.length > 0 ? `(${any})` : any]);
}

export function placementOf(
  spec: PodSpec,
  pinned: boolean,
): PlacementRules & { unmodelled: string[] } {
  const written = constraintOf(spec, pinned);
  const constraint = written && constraintField.safeParse(written).data;
  const isOrdered = ({ operator }: PodSpec["tolerations"][number]): boolean =>
    operator === "Gt" || operator === "Lt";
  const tolerations = spec.tolerations.map((one) =>
    withoutUnset(isOrdered(one) ? { ...one, operator: "Exists", value: undefined } : one),
  );
  const { podAffinity, podAntiAffinity } = spec.affinity ?? {};
  const ports = [...spec.containers, ...spec.initContainers].flatMap(
    (container) => container.ports,
  );
  const uses = {
    "its node affinity": constraint === undefined,
    "pod affinity": podAffinity?.requiredDuringSchedulingIgnoredDuringExecution.length,
    "pod anti-affinity": podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution.length,
    "topology spread": spec.topologySpreadConstraints.some(
      ({ whenUnsatisfiable }) => whenUnsatisfiable !== "ScheduleAnyway",
    ),
    "host ports": ports.some(({ hostPort }) => hostPort || spec.hostNetwork),
    "persistent volumes": spec.volumes.some(
      (volume) => volume.persistentVolumeClaim || volume.ephemeral,
    ),
    "resource claims": spec.resourceClaims.length,
    "a toleration by comparison": spec.tolerations.some(isOrdered),
    "a scheduler of its own": spec.schedulerName && spec.schedulerName !== "default-scheduler",
  };
  return {
    constraint: constraint || undefined,
    tolerations: tolerations.length > 0 ? parseOrRefuse(TOLERATIONS, tolerations) : undefined,
    unmodelled: Object.entries(uses).flatMap(([what, isUsed]) => (isUsed ? [what] : [])),
  };
}

/** For the scopes of quotas. */
export function scopesOf(spec: PodSpec): Record<string, string> {
  const all = [spec, ...spec.containers, ...spec.initContainers].flatMap(({ resources }) => [
    resources.requests,
    resources.limits,
  ]);
  const terms = [spec.affinity?.podAffinity, spec.affinity?.podAntiAffinity].flatMap((affinity) => [
    ...(affinity?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(affinity?.preferredDuringSchedulingIgnoredDuringExecution.map(
      (one) => one.podAffinityTerm,
    ) ?? []),
  ]);
  return {
    ...(spec.activeDeadlineSeconds && { Terminating: "" }),
    ...(!all.some((amounts) => amounts.get("cpu") || amounts.get("memory")) && { BestEffort: "" }),
    ...(spec.priorityClassName && { PriorityClass: spec.priorityClassName }),
    ...(terms.some((term) => term.namespaces.length > 0 || term.namespaceSelector) && {
      CrossNamespacePodAffinity: "",
    }),
  };
}

/** Fixes that change the waiting workload itself. Each sends its running tasks back to be placed. */
import { amountOf, amountsFrom } from "@/lib/model/amounts";
import { contrast, listed } from "@/lib/model/format";
import { describePorts, NO_PORTS } from "@/lib/model/ports";
import type { WorkloadRecord } from "@/lib/model/records";
import { resourceNoun } from "@/lib/model/resources";
import { putWorkloadOf } from "@/lib/model/restate";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { formatTaint } from "@/lib/model/taints";
import { barringTaints } from "../eligibility";
import type { Diagnosis } from "../explain/diagnosis";
import type { Check } from "../explain/examiner";
import { isPrimary } from "../partitions";
import { isTied } from "../read";
import { type Proposal, proposing } from "./proposal";

/** A request cut further than this is another workload, and no fix. */
const LEAST_KEPT = 0.25;

interface Change {
  readonly summary: string;
  readonly fields: Partial<WorkloadRecord>;
}

function recordOf({ state, examiner }: Diagnosis): WorkloadRecord {
  return state.workloads.get(examiner.task.workload)?.record as WorkloadRecord;
}

function changing(record: WorkloadRecord, changes: readonly Change[]): Proposal[] {
  // Put anew, its tasks would no longer belong to their nodes.
  if (changes.length === 0 || record.traits?.bound) return [];
  const changed = changes.reduce((all, { fields }) => ({ ...all, ...fields }), record);
  return [
    proposing({
      summary: listed(changes.map(({ summary }) => summary)),
      commands: [putWorkloadOf(changed)],
    }),
  ];
}

/** To what the nearest node and the quotas have room for. */
export function shrinkings(diagnosis: Diagnosis): Proposal[] {
  const { examiner, eligible, breaches } = diagnosis;
  const [record, { spec, index }] = [recordOf(diagnosis), examiner.task];
  const over = { ...eligible[0]?.lacks };
  for (const { resource, short } of breaches)
    over[resource] = Math.max(short, amountOf(over, resource));
  const resources = Object.keys(over);
  const smaller = amountsFrom(
    resources,
    (name) => amountOf(spec.requests, name) - amountOf(over, name),
  );
  const isOwn = (name: string): boolean => name in record.requests && !isPrimary(record, index);
  const isFair = (name: string): boolean =>
    amountOf(smaller, name) >= LEAST_KEPT * amountOf(spec.requests, name);
  if (
    eligible.length === 0 ||
    resources.length === 0 ||
    !resources.every((name) => isOwn(name) && isFair(name))
  )
    return [];
  const parts = resources.map((name) => {
    const [from, to] = contrast(name, amountOf(spec.requests, name), amountOf(smaller, name));
    return `its ${resourceNoun(name)} request from ${from} to ${to}`;
  });
  return changing(record, [
    {
      summary: `lower ${listed(parts)}`,
      // A platform's containers only say what its total was made of.
      fields: {
        requests: { ...record.requests, ...smaller },
        ...(record.traits && { containers: [] }),
      },
    },
  ]);
}

/** By the check that each would get a node past. */
function relaxationsOf(diagnosis: Diagnosis): Partial<Record<Check, Change>> {
  const { constraint, tolerations = [], acceptedRoles, ports, apart, spread } = recordOf(diagnosis);
  const tainted = diagnosis.verdicts.find(({ failed }) => failed === "taint")?.node.record;
  const taints = tainted ? barringTaints(diagnosis.examiner.task.spec, tainted) : [];
  const noPorts = ports[0] && {
    summary: `ask for no fixed ${describePorts(ports)}`,
    fields: { ports: NO_PORTS },
  };
  return {
    constraint:
      constraint === undefined
        ? undefined
        : { summary: "drop its constraint", fields: { constraint: undefined } },
    taint: tainted && {
      summary: `tolerate ${listed(taints.map(formatTaint))}`,
      fields: {
        tolerations: [
          ...tolerations,
          ...taints.map((taint) => ({ ...taint, operator: "Equal" as const })),
        ],
      },
    },
    pool: diagnosis.examiner.takesUnreserved
      ? undefined
      : {
          summary: "let it use unreserved room",
          fields: { acceptedRoles: [...(acceptedRoles ?? []), DEFAULT_ROLE] },
        },
    ports: noPorts,
    "port-taken": noPorts,
    apart: (apart ?? spread) && {
      summary: "let its replicas be close together",
      fields: { apart: undefined, spread: undefined },
    },
  };
}

/** One for each of its rules that keeps it from a node. */
export function relaxations(diagnosis: Diagnosis): Proposal[] {
  if (diagnosis.seat || isTied(diagnosis.examiner.task)) return [];
  const failed = new Set(diagnosis.verdicts.map((verdict) => verdict.failed));
  const changes = Object.entries(relaxationsOf(diagnosis)).flatMap(([check, change]) =>
    change && (failed.has(check as Check) || check === "pool") ? [change] : [],
  );
  return [...new Set(changes)].flatMap((change) => changing(recordOf(diagnosis), [change]));
}

/** Without any rule that could keep it from a new node. */
export function unbound(diagnosis: Diagnosis): Proposal | undefined {
  const { taint: _taint, ...others } = relaxationsOf(diagnosis);
  return changing(
    recordOf(diagnosis),
    [...new Set(Object.values(others))].flatMap((change) => change ?? []),
  )[0];
}

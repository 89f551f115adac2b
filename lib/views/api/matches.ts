/** How many nodes a constraint and some tolerations allow. */
import { z } from "zod";
import { barringTaints, meetsConstraint, propertyOf } from "@/lib/engine/eligibility";
import { isActive } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { parseConstraint, propertiesIn } from "@/lib/model/constraint";
import type { PlacementRules } from "@/lib/model/records";
import { filterSchema } from "../query";

export const matchesQuerySchema = filterSchema.pick({ constraint: true, tolerations: true });

export const matchesSchema = z
  .object({
    nodes: z.int().describe("All the cluster's nodes."),
    matching: z.int().describe("Those that meet the constraint."),
    tainted: z.int().describe("Those of the matching that a taint bars."),
    inactive: z.int().describe("Those of the rest that take no work now."),
    unknownProperties: z.array(z.string()).describe("What the constraint names and no node has."),
  })
  .meta({ id: "Matches" });
export type Matches = z.output<typeof matchesSchema>;

export function matchesOf(state: ClusterState, rules: PlacementRules): Matches {
  const nodes = state.nodes.values();
  const matching = nodes.filter(({ record }) => meetsConstraint(rules, record));
  const open = matching.filter(({ record }) => barringTaints(rules, record).length === 0);
  const parsed = parseConstraint(rules.constraint ?? "");
  return {
    nodes: nodes.length,
    matching: matching.length,
    tainted: matching.length - open.length,
    inactive: open.filter((node) => !isActive(node)).length,
    unknownProperties: propertiesIn(parsed.ok ? parsed.value : undefined).filter((property) =>
      nodes.every(({ record }) => propertyOf(record, property) === undefined),
    ),
  };
}

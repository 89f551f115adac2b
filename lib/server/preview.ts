import type { Plan } from "@/lib/engine/decide";
import type { Edit } from "@/lib/model/audit";
import { covers, isWhole, type Sight } from "@/lib/model/sight";
import type { Steps } from "@/lib/model/steps";
import { editsSeen } from "@/lib/views/api/audit-seen";
import { type Depth, impactOf } from "@/lib/views/api/impact";
import type { Preview } from "@/lib/views/api/impact-schema";
import { effectsSeen } from "@/lib/views/seen";
import { firstFew } from "./audit";

interface Asked {
  readonly digest: string;
  readonly now: number;
  readonly depth: Depth | undefined;
  readonly sight: Sight;
}

/** A plan as its caller is told of it, whether or not it is then committed. */
export function* previewOf(
  plan: Plan,
  all: readonly Edit[],
  { digest, now, depth, sight }: Asked,
): Steps<Preview> {
  const edits = editsSeen(all, sight);
  const roleOf = (workload: string): string =>
    (plan.state.workloads.get(workload) ?? plan.base.workloads.get(workload))?.record.role ?? "";
  return {
    revision: plan.base.cluster.revision,
    digest,
    effects: effectsSeen(plan.effects, sight),
    reservations: plan.createdReservations,
    moves: plan.moves.filter(({ workload }) => covers(sight, roleOf(workload))),
    rebalances: isWhole(sight) ? plan.rebalancings.flatMap(({ report }) => report ?? []) : [],
    ...(depth && {
      impact: yield* impactOf(plan, edits, now, depth, sight),
      edits: firstFew(edits),
    }),
  };
}

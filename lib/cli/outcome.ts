/** What `apply` and `import` say of a write. */
import { counted, formatNumber } from "@/lib/model/format";
import type { Failure, Outcome } from "@/lib/views/api/schemas";
import { ApiRefusal } from "./client";
import { CommandFailure } from "./failure";
import type { WriteFlags } from "./flags";
import { print } from "./output";
import { printableJson } from "./printable";

const WORKLOADS_NAMED = 5;
const MOVES_SHOWN = 200;

const VERBS = [
  ["started", "Started", "Would start"],
  ["stopped", "Stopped", "Would stop"],
  ["moved", "Moved", "Would move"],
] as const;

function effectLines({ effects }: Outcome, dryRun: boolean): string[] {
  return VERBS.flatMap(([kind, done, foreseen]) => {
    const largestFirst = effects[kind].toSorted((left, right) => right.count - left.count);
    if (largestFirst.length === 0) return [];
    const tasks = largestFirst.reduce((sum, { count }) => sum + count, 0);
    const parts = largestFirst
      .slice(0, WORKLOADS_NAMED)
      .map(({ workload, count }) => `${workload} (${formatNumber(count)})`);
    const others = largestFirst.length - parts.length;
    if (others > 0) parts.push(`and ${counted(others, "more workload")}`);
    return [`${dryRun ? foreseen : done} ${counted(tasks, "task")}: ${parts.join(", ")}`];
  });
}

function moveLines({ moves }: Outcome): string[] {
  if (moves.length === 0) return [];
  const shown = moves
    .slice(0, MOVES_SHOWN)
    .map(
      ({ workload, index, from, to, reason }, at) =>
        `  ${at + 1}. ${workload} #${index} from ${from} to ${to} (${reason})`,
    );
  const others = moves.length - shown.length;
  const rest = others > 0 ? [`  and ${counted(others, "more move")}; --json lists them all`] : [];
  return ["The moves, in order:", ...shown, ...rest];
}

export function outcomeLines(outcome: Outcome, cluster: string, dryRun: boolean): string[] {
  const { revision, digest, reservations } = outcome;
  const effects = [...effectLines(outcome, dryRun), ...moveLines(outcome)];
  if (dryRun) {
    return [
      ...(effects.length > 0 ? effects : ["No task would start, stop or move."]),
      `Dry run: ${cluster} is unchanged. To confirm exactly this, use --digest ${digest}`,
    ];
  }
  return [
    ...effects,
    ...(reservations.length > 0 ? [`New reservations: ${reservations.join(", ")}`] : []),
    `Done: ${cluster} is at revision ${revision}.`,
  ];
}

/** Throws the error again, as `explain` words it if it is a refusal. */
export async function failWrite(
  error: unknown,
  cluster: string,
  { json }: WriteFlags,
  explain: (refusal: Failure) => string[],
): Promise<never> {
  if (!(error instanceof ApiRefusal)) throw error;
  const { exitCode, body } = error;
  if (json) await print(printableJson(body));
  const preview = body.preview ? outcomeLines(body.preview, cluster, true) : [];
  throw new CommandFailure(exitCode, ...explain(body), ...preview);
}

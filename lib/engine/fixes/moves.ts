/** Fixes that clear room on one node, by moving a few of its tasks to others. */
import { amountOf } from "@/lib/model/amounts";
import type { InputOf } from "@/lib/model/commands";
import { listed } from "@/lib/model/format";
import { firstRows } from "@/lib/model/first-rows";
import { compareTasks } from "@/lib/model/order";
import { portsOverlap } from "@/lib/model/ports";
import type { TaskRecord } from "@/lib/model/records";
import { type Steps, unlessRefused } from "@/lib/model/steps";
import { edit } from "../decide";
import type { Diagnosis } from "../explain/diagnosis";
import { Examiner, type Verdict } from "../explain/examiner";
import { fits, seatOn } from "../placement/fit";
import { fullness } from "../placement/strategy";
import { isTied } from "../read";
import type { NodeBook } from "../state";
import { type Proposal, proposing } from "./proposal";

const SOURCES = 8;
const DESTINATIONS = 64;
const MOST_MOVES = 4;
/** Moves put to the engine, for one source. */
const MOST_ATTEMPTS = 12;

type Move = InputOf<"moveTask">;

/** Those that free the most of what is lacking first, and of those the smallest. */
function helpersOn({ node, lacks }: Verdict, waiting: TaskRecord): TaskRecord[] {
  const sum = (part: (name: string) => number): number =>
    Object.keys(lacks).reduce((all, name) => all + part(name), 0);
  const scored = [...node.tasks]
    .filter((task) => task.workload !== waiting.workload && !isTied(task) && !task.guest)
    .map((task) => {
      const share = (name: string): number =>
        amountOf(task.spec.requests, name) / amountOf(lacks, name);
      const freesPort = Number(portsOverlap(task.spec.ports, waiting.spec.ports));
      return { task, help: freesPort + sum((name) => Math.min(1, share(name))), size: sum(share) };
    });
  return scored
    .filter(({ help }) => help > 0)
    .sort(
      (one, two) => two.help - one.help || one.size - two.size || compareTasks(one.task, two.task),
    )
    .map(({ task }) => task);
}

function* movesOff(
  { state: start, examiner: { task: waiting } }: Diagnosis,
  source: string,
  destinations: readonly string[],
  now: number,
): Steps<Move[] | undefined> {
  const moves: Move[] = [];
  let [state, attempts] = [start, 0];
  search: for (;;) {
    const verdict = new Examiner(state, waiting).verdictOn(state.nodes.get(source) as NodeBook);
    if (!verdict.failed) return moves;
    if (moves.length === MOST_MOVES) return undefined;
    const books = destinations.map((name) => state.nodes.get(name) as NodeBook);
    for (const { workload, index, spec } of helpersOn(verdict, waiting).slice(0, DESTINATIONS)) {
      for (const book of books) {
        const [node, seat] = [book.record.name, seatOn(state, book, spec, false)];
        if (node === source || !fits(state, seat, spec, "hardCeiling")) continue;
        if (++attempts > MOST_ATTEMPTS) return undefined;
        const move: Move = { type: "moveTask", workload, index, node };
        const next = yield* unlessRefused(() => edit(state, [move], now));
        if (!next) continue;
        state = next.draft;
        moves.push(move);
        continue search;
      }
      yield;
    }
    return undefined;
  }
}

/** The one with the fewest moves, of the nodes that come nearest. */
export function* clearings(diagnosis: Diagnosis, now: number): Steps<Proposal[]> {
  const { causes, verdicts } = diagnosis;
  // Where its own nodes are full, other tasks may still go to those that it may not use.
  const hasOthers = verdicts.some(({ seat, failed }) => !seat && failed !== "state");
  if (!causes.includes("fragmented") && !(causes.includes("full") && hasOthers)) return [];
  const destinations = firstRows(
    verdicts.filter(({ failed }) => failed !== "state"),
    { keyOf: ({ node }) => [fullness(node), node.record.name] },
    DESTINATIONS,
  ).map(({ node }) => node.record.name);
  let best: { source: string; moves: Move[] } | undefined;
  for (const { node, failed } of diagnosis.eligible.slice(0, SOURCES)) {
    if (failed === "size" || best?.moves.length === 1) break;
    const moves = yield* movesOff(diagnosis, node.record.name, destinations, now);
    if (moves && moves.length < (best?.moves.length ?? Infinity))
      best = { source: node.record.name, moves };
  }
  if (!best) return [];
  const each = best.moves.map(({ workload, index, node }) => `${workload} #${index} to ${node}`);
  return [
    proposing({
      summary: `clear room on ${best.source} by moving ${listed(each)}`,
      commands: best.moves,
    }),
  ];
}

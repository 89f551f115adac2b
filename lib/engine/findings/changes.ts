/** The findings that an edit brings or ends. Only what it can have touched is looked at. */
import { pace, type Steps } from "@/lib/model/steps";
import { Layouts } from "../layouts";
import type { ClusterState, WorkloadBook } from "../state";
import { Selection } from "../table";
import { hasPlacementRules, workloadFindings } from "./all";
import type { Finding } from "./finding";
import { nodeFindings } from "./nodes";
import { roleFindings, rolesTouched } from "./roles";
import { reservationFindings } from "./work";

const WITH_RULES = new Selection(({ record }: WorkloadBook) =>
  hasPlacementRules(record) ? [record.name] : [],
);

function keyOf({ kind, subject, resource }: Finding): string {
  return `${kind} ${resource} ${subject.name}`;
}

export function* findingChanges(
  before: ClusterState,
  after: ClusterState,
  now: number,
): Steps<{ appear: Finding[]; clear: Finding[] }> {
  const isResettled = before.cluster.settings !== after.cluster.settings;
  const nodes = after.nodes.differencesFrom(before.nodes);
  const isRemapped = isResettled || nodes.some((one) => one.before?.record !== one.after?.record);
  const names = (keys: readonly { key: string }[], more: readonly string[] | false): Set<string> =>
    new Set([...keys.map(({ key }) => key), ...(more || [])]);
  const touched = {
    nodes: names(nodes, isResettled && after.nodes.values().map(({ record }) => record.name)),
    roles: rolesTouched(before, after),
    workloads: names(
      after.workloads.differencesFrom(before.workloads),
      isRemapped && (yield* after.workloads.select(WITH_RULES)),
    ),
    reservations: names(
      after.reservations.differencesFrom(before.reservations),
      isResettled && after.reservations.values().map(({ record }) => record.id),
    ),
  };

  function* findIn(state: ClusterState): Steps<Map<string, Finding>> {
    const found = new Map<string, Finding>();
    const layouts = new Layouts(state);
    function* visit<Book>(
      books: readonly (Book | undefined)[],
      of: (book: Book) => readonly Finding[],
    ): Steps<void> {
      yield* pace(books, (book) => book && of(book).forEach((one) => found.set(keyOf(one), one)));
    }
    yield* visit(
      [...touched.nodes].map((name) => state.nodes.get(name)),
      (node) => nodeFindings(state, node),
    );
    yield* visit(
      [...touched.roles].map((path) => state.roles.get(path)),
      (role) => roleFindings(state, role),
    );
    yield* visit(
      [...touched.workloads].map((name) => state.workloads.get(name)),
      (one) => workloadFindings(state, one, layouts),
    );
    yield* visit(
      [...touched.reservations].map((id) => state.reservations.get(id)),
      (one) => reservationFindings(state, one, now),
    );
    return found;
  }

  const [old, current] = [yield* findIn(before), yield* findIn(after)];
  const beyond = (one: Map<string, Finding>, two: Map<string, Finding>): Finding[] =>
    [...one].flatMap(([key, finding]) => (two.has(key) ? [] : [finding]));
  return { appear: beyond(current, old), clear: beyond(old, current) };
}

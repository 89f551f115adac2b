import { tasksOf } from "../read";
import type { ClusterState } from "../state";

const entriesOf = <Value>(map: ReadonlyMap<string, Value>) => Object.fromEntries(map);

const keyed = <Book>(books: Book[], entry: (book: Book) => [string, unknown]) =>
  Object.fromEntries(books.map(entry));

/** A deep copy of every book, in which no order depends on the state's history. */
export function snapshotOf(state: ClusterState) {
  return structuredClone({
    cluster: state.cluster,
    room: entriesOf(state.room),
    taintedNodes: state.taintedNodes,
    nodes: keyed(state.nodes.values(), ({ record, accounts, tasks, reservations, usedPorts }) => [
      record.name,
      {
        record,
        reservations,
        usedPorts,
        accounts: entriesOf(accounts),
        tasks: [...tasks].map(({ workload, index }) => `${workload}#${index}`).sort(),
      },
    ]),
    roles: keyed(state.roles.values(), (role) => [
      role.path,
      { ...role, workloads: [...role.workloads].sort(), accounts: entriesOf(role.accounts) },
    ]),
    reservations: keyed(state.reservations.values(), (book) => [book.record.id, book]),
    workloads: keyed(state.workloads.values(), (book) => [book.record.name, book]),
  });
}

/** The node of each task, by "workload#index"; null while it is pending. */
export function placementsOf(state: ClusterState): Record<string, string | null> {
  const tasks = state.workloads.values().flatMap(tasksOf);
  return Object.fromEntries(tasks.map((task) => [`${task.workload}#${task.index}`, task.node]));
}

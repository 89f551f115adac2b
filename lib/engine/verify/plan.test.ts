import { expect, test } from "vitest";
import type { TaskRecord } from "@/lib/model/records";
import { runToEnd } from "@/lib/model/steps";
import { writeTask } from "../books/tasks";
import { compareStates } from "../records";
import { type Draft, fork } from "../state";
import { clusterWith } from "../testing/cluster";
import { limit, node, nodeState, ports, reserve, work } from "../testing/commands";
import { verify } from "./plan";

/** `db` and the first task of `web` run on n, where 2 unreserved cores are left. The rest wait. */
const cluster = clusterWith(
  [node("n", "8"), node("shut", "8"), nodeState("shut", "cordoned")],
  [reserve("n", "db", "4"), limit("capped", "0")],
  [work("db", "1"), work("web", "2", 2, { ports: ports(2000) })],
);
cluster.apply(work("huge", "9"), work("large", "3"), work("capped", "1"));

/** The verifier's verdict on a plan in which placement has also done this. */
function faultsAfter(plant: (draft: Draft) => void) {
  const plan = cluster.preview();
  const state = fork(plan.state);
  plant(state);
  return runToEnd(verify({ ...plan, state, ...runToEnd(compareStates(plan.base, state)) }));
}

const lastTask = (workload: string) => cluster.tasks(workload).at(-1)!;
const start =
  (workload: string, change: Partial<TaskRecord> = {}) =>
  (draft: Draft) =>
    writeTask(draft, { ...lastTask(workload), node: "n", ...change });
const drawing = (cores: number) => ({
  draws: [{ reservation: "r1", amounts: { cpu: cores * 1e6 } }],
});

test("a sound plan has no faults", () => {
  expect(faultsAfter(start("db"))).toEqual([]);
});

// prettier-ignore
test.each<[string, (draft: Draft) => unknown]>([
  ["node n: placement has taken cpu past its capacity", start("huge")],
  ["node n: placement has taken reserved cpu", start("large")],
  ['role "capped": placement has taken cpu past its limit', start("capped")],
  ["node n: two tasks hold one port", start("web")],
  ["node shut: it has taken tasks while cordoned", start("large", { node: "shut" })],
  ["node n: large draws on r1, which is not its to use", start("large", drawing(3))],
  ["node n: r1 is overdrawn", start("db", drawing(5))],
  ["node n: r1 misstates its use", (draft) => (draft.reservations.edit("r1").used = {})],
  ["node n: requested cpu is booked as 3000001, not 3000000", (draft) => draft.nodes.edit("n").accounts.get("cpu")!.requested++],
  ["node n: reserved cpu is booked as 3999999, not 4000000", (draft) => draft.nodes.edit("n").accounts.get("cpu")!.reserved--],
  ["node n: it lists a task of huge that is not there", (draft) => draft.nodes.edit("n").tasks.add(lastTask("huge"))],
  ["node n: it lists a task of db that is not there", (draft) => draft.workloads.edit("db").slots.pop()],
  ["node n: it lists a task of db that is not there", (draft) => (draft.workloads.edit("db").slots[0] = { ...lastTask("db"), node: null })],
  ["node n: it does not list a task of huge", (draft) => (draft.workloads.edit("huge").slots[0] = { ...lastTask("huge"), node: "n" })],
  ['role "huge": its tasks are miscounted', (draft) => (draft.workloads.edit("huge").slots[1] = { ...lastTask("huge"), index: 1 })],
  ['role "web": waiting cpu is booked as 0, not 2000000', (draft) => (draft.roles.edit("web").accounts.get("cpu")!.waiting = 0)],
  ['role "db": idleReserved cpu is booked as 0, not 3000000', (draft) => (draft.roles.edit("db").accounts.get("cpu")!.idleReserved = 0)],
  ['role "": its tasks are miscounted', (draft) => draft.roles.edit("").running++],
  ['role "db": idleReserved cpu is booked as 3000000, not 0', (draft) => (draft.nodes.edit("n").record = { ...draft.nodes.edit("n").record, state: "cordoned" })],
  ['role "db": idleReserved cpu is booked as 3000000, not 4000000', (draft) => (draft.reservations.edit("r1").used = {})],
  ['role "huge": its tasks are miscounted', (draft) => draft.workloads.edit("huge").slots.pop()],
  ['role "huge": its tasks are miscounted', (draft) => (draft.workloads.edit("huge").slots[0] = { ...lastTask("huge"), node: "n" })],
  ['role "": its tasks are miscounted', (draft) => draft.roles.edit("web").running++],
  ['role "db": it does not list web', (draft) => (draft.workloads.edit("web").record = { ...draft.workloads.edit("web").record, role: "db" })],
])("it finds: %s", (fault, plant) => {
  expect(faultsAfter(plant)).toContain(fault);
});

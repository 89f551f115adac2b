import { expect, test } from "vitest";
import { formatPorts } from "@/lib/model/ports";
import { clusterWith, hoursIn, type TestCluster } from "./testing/cluster";
import { amend, node, nodeState, ports, release, reserve, work } from "./testing/commands";

const UNDER_A = { refines: [{ role: "a" }] };

const held = ({ state }: TestCluster) =>
  state.reservations
    .values()
    .map(({ record, used }) =>
      [
        record.id,
        record.kind === "static" && "static",
        record.role,
        `${(used.cpu ?? 0) / 1e6}/${(record.resources.cpu ?? 0) / 1e6}`,
        formatPorts(record.ports),
      ]
        .filter(Boolean)
        .join(" "),
    )
    .sort();

const full = () =>
  clusterWith(node("n", "4"), reserve("n", "a", "4", { ports: ports(2000, 2002) }));

test("a refinement takes from its ancestor's reservation, and gives back to it", () => {
  const cluster = full();
  cluster.apply(reserve("n", "a/b", "3", { ...UNDER_A, ports: ports(2001) }), work("a", "2"));
  expect(held(cluster)).toEqual(["r1 a 0/1 2000, 2002", "r2 a/b 0/3 2001"]);
  cluster.apply(release("r2", { resources: { cpu: 1 } }));
  expect(held(cluster)).toEqual(["r1 a 2/2 2000, 2002", "r2 a/b 0/2 2001"]);
  cluster.apply(release("r2"));
  expect(held(cluster)).toEqual(["r1 a 2/4 2000-2002"]);
});

test("resizing a refinement moves room to and from what it refines", () => {
  const cluster = full();
  cluster.apply(reserve("n", "a/b", "1", UNDER_A), amend("r2", { resources: { cpu: 3 } }));
  expect(held(cluster)).toEqual(["r1 a 0/1 2000-2002", "r2 a/b 0/3"]);
  cluster.apply(amend("r2", { resources: { cpu: 2 } }));
  expect(held(cluster)).toEqual(["r1 a 0/2 2000-2002", "r2 a/b 0/2"]);
  expect(cluster.refusalOf(amend("r2", { role: "other" }))).toMatchObject({ code: "invalid" });
});

test("only what is idle, under the very same claims, can be refined", () => {
  const cluster = full();
  cluster.apply(work("a", "3"));
  expect(cluster.refusalOf(reserve("n", "a/b", "2", UNDER_A))?.message).toBe(
    "What a has idle on n is short by 1 core.",
  );
  expect(
    cluster.refusalOf(reserve("n", "a/b", "1", { refines: [{ role: "a", principal: "ops" }] })),
  ).toMatchObject({ code: "no-room" });
  expect(cluster.refusalOf(reserve("n", "ab", "1", UNDER_A))).toMatchObject({ code: "invalid" });
});

test("a static reservation can be refined whole, and comes back static", () => {
  const cluster = clusterWith(node("n", "4"), reserve("n", "a", "4", { kind: "static" }));
  cluster.apply(reserve("n", "a/b", "4", { refines: [{ role: "a", kind: "static" }] }));
  expect(held(cluster)).toEqual(["r2 a/b 0/4"]);
  expect(cluster.refusalOf(release("r2", { levels: 2 }))).toMatchObject({
    code: "static-reservation",
  });
  expect(
    cluster.preview(nodeState("n", "drained"), release("r2", { levels: 2 })).state.reservations
      .size,
  ).toBe(0);
  cluster.apply(release("r2"));
  expect(held(cluster)).toEqual(["r3 static a 0/4"]);
});

test("a refinement that lapses leaves its tasks on what it refined", () => {
  const cluster = full();
  cluster.apply(reserve("n", "a/b", "2", { ...UNDER_A, expiresAt: hoursIn(1) }), work("a/b", "3"));
  expect(held(cluster)).toEqual(["r1 a 1/2 2000-2002", "r2 a/b 2/2"]);
  cluster.passTo(1);
  expect(held(cluster)).toEqual(["r1 a 3/4 2000-2002"]);
});

test("equal reservations merge on request, unless one expires", () => {
  const labelled = (labels: Record<string, string>, more = {}) =>
    reserve("n", "a", "1", { labels, merge: true, ...more });
  const cluster = clusterWith(
    node("n", "8"),
    labelled({ x: "1", y: "2" }),
    labelled({ y: "2", x: "1" }),
    labelled({ x: "1" }),
  );
  cluster.apply(labelled({ x: "1" }, { expiresAt: hoursIn(1) }));
  expect(held(cluster)).toEqual(["r1 a 0/2", "r2 a 0/1", "r3 a 0/1"]);
});

test("a task that drew on a lapsed refinement and on what it refined has one draw left", () => {
  const cluster = full();
  cluster.apply(reserve("n", "a/b", "2", { ...UNDER_A, expiresAt: hoursIn(1) }), work("a/b", "3"));
  cluster.passTo(1);
  expect(cluster.tasks("a/b")[0].draws).toEqual([{ reservation: "r1", amounts: { cpu: 3e6 } }]);
});

test("of one role's reservations the oldest is drawn first, though r10 sorts before r2", () => {
  const eleven = Array.from({ length: 11 }, () => reserve("n", "a", "1"));
  const cluster = clusterWith(node("n", "11"), eleven, work("a", "3"));
  const drawn = cluster.tasks("a")[0].draws.map(({ reservation }) => reservation);
  expect(drawn).toEqual(["r1", "r2", "r3"]);
});

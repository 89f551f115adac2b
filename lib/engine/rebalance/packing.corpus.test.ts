import { expect, test } from "vitest";
import { PACKING_INSTANCES, packingCommands } from "../testing/vector-packing";
import { clusterWith } from "../testing/cluster";
import { defragment, reportOf } from "../testing/rebalancing";

test.each(PACKING_INSTANCES)(
  "$name ends on at most $published nodes",
  ({ name, published }) => {
    for (const start of [packingCommands(name), packingCommands(name, ["z", "gpu", "a"], false)]) {
      const cluster = clusterWith(start);
      const { before, after, moves } = reportOf(cluster.apply(defragment()));
      expect(before.nodesInUse).toBe(before.activeNodes);
      expect(after.nodesInUse).toBeLessThanOrEqual(published);
      // One item of each node that stays has stayed.
      expect(moves).toBe(before.nodesInUse - after.nodesInUse);
      expect(cluster.preview(defragment()).moves).toEqual([]);
    }
  },
  180_000,
);

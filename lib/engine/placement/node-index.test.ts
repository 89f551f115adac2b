import { expect, test } from "vitest";
import { clusterWith } from "../testing/cluster";
import { node } from "../testing/commands";
import { NodeIndex } from "./node-index";
import { Space } from "./space";

test("a failed search is remembered until another node is admitted", () => {
  const { state } = clusterWith(
    node("cpu", "8"),
    node("gpu", { gpu: 1 }),
    node("both", { cpu: 8, gpu: 1 }),
  );
  const admitted = new Set(["cpu", "gpu"]);
  const space = new Space(state);
  const index = new NodeIndex(state.nodes.values(), space, "spread", {
    admits: ({ record }) => admitted.has(record.name),
  });
  const requests = [8e6, 1e3];
  expect(index.find(requests, requests)).toBeUndefined();
  expect(index.hasMissed(requests)).toBe(true);

  admitted.add("both");
  index.update(state.nodes.get("both")!);
  expect(index.hasMissed(requests)).toBe(false);
  expect(index.find(requests, requests)?.record.name).toBe("both");
});

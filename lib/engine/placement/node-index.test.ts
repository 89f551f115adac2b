import { expect, test } from "vitest";
import { nodeFree } from "../read";
import { clusterWith } from "../testing/cluster";
import { node, work } from "../testing/commands";
import { Random } from "../testing/random";
import { NodeIndex } from "./node-index";
import { Space } from "./space";
import { freeProportions, fullness, mismatch, proportions } from "./strategy";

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

test("a node with too little room for every task so far still takes a smaller one", () => {
  const { state } = clusterWith(node("a", "4"), node("b", "4"), work("w", "3", 1, { node: "a" }));
  const index = new NodeIndex(state.nodes.values(), new Space(state), "spread", {});
  const onlyOnA = (cores: number) =>
    index.find([cores * 1e6], [cores * 1e6], ({ record }) => record.name === "a")?.record.name;
  expect(onlyOnA(2)).toBeUndefined();
  index.update(state.nodes.get("a")!);
  expect([onlyOnA(2), onlyOnA(1)]).toEqual([undefined, "a"]);
});

test("nodes come and go until no leaf is left", () => {
  const { state } = clusterWith(
    ["a", "b", "c", "d", "e"].map((name, at) => node(name, `${at + 1}`)),
  );
  const book = (name: string) => state.nodes.get(name)!;
  const index = new NodeIndex(["a", "b", "c"].map(book), new Space(state), "spread", {});
  const withFourCores = () => index.find([4e6], [4e6])?.record.name;
  expect(withFourCores()).toBeUndefined();
  expect([index.put("d", book("d")), withFourCores()]).toEqual([true, "d"]);
  expect([index.put("d", undefined), withFourCores()]).toEqual([true, undefined]);
  expect([index.put("e", book("e")), index.put("d", book("d"))]).toEqual([false, true]);
});

test.for(["spread", "pack"] as const)(
  "%s finds what a scan finds, also once its leaves are arranged",
  (strategy) => {
    const random = new Random(1);
    const size = (most: number) => `${random.between(1, most)}/${random.between(1, most)}`;
    const names = Array.from({ length: 150 }, (_, at) => `n${at}`);
    const { state } = clusterWith(
      names.map((name) => node(name, size(12))),
      names.slice(30).map((name) => work(name, size(4), 1, { node: name })),
    );
    const [space, nodes] = [new Space(state), state.nodes.values()];
    const index = new NodeIndex([...nodes], space, strategy, {});
    // Refusing most nodes leads searches astray, which is what sets off an arrangement.
    for (let search = 0; search < 1_500; search++) {
      const requests = [random.between(0, 6) * 1e6, random.between(0, 6) * 1e3];
      const accepted = nodes.filter(() => random.chance(0.05));
      const cost = (one: (typeof nodes)[number]) =>
        strategy === "spread"
          ? fullness(one)
          : mismatch(
              proportions(space, requests),
              freeProportions(space, one),
              0,
              one.tasks.size === 0,
            );
      const [best] = accepted
        .filter(
          (one) => nodeFree(one, "cpu") >= requests[0]! && nodeFree(one, "memory") >= requests[1]!,
        )
        .sort((one, two) => cost(one) - cost(two) || (one.record.name < two.record.name ? -1 : 1));
      expect(index.find(requests, requests, (one) => accepted.includes(one))).toBe(best);
    }
  },
);

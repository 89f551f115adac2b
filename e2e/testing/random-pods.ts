/** Seeded pods that a real API server accepts, in all the forms that `kubectl describe nodes` totals. */
import type { Random } from "@/lib/engine/testing/random";
import * as k from "@/lib/formats/kubernetes/testing/objects";

export const OVERHEAD = { cpu: "130m", memory: "77M" };

/** Each list ascends, so that a later one can be the limit of an earlier. */
const SIZES = {
  cpu: ["0", "0.1m", "50m", "0.25", "1", "1500m", "2e0"],
  memory: ["0", "500k", "12345678", "64Mi", "129M", "1e9", "1.5Gi", "4.1Gi"],
  "ephemeral-storage": ["1M", "1Gi"],
};

function randomContainer(random: Random, name: string, more: object = {}) {
  const [requests, limits] = [{}, {}] as Record<string, string>[];
  for (const [resource, sizes] of Object.entries(SIZES)) {
    const at = random.between(0, sizes.length - 1);
    if (random.chance(0.6)) requests![resource] = sizes[at]!;
    if (random.chance(0.5)) limits![resource] = sizes[random.between(at, sizes.length - 1)]!;
  }
  if (random.chance(0.1)) limits!["nvidia.com/gpu"] = String(random.between(1, 2));
  if (limits!.memory && random.chance(0.2)) limits!["hugepages-2Mi"] = "64Mi";
  return k.box(requests, limits, { name, env: [{ name: "PASSWORD", value: "hunter2" }], ...more });
}

export function randomPod(random: Random, path: string, node: string | undefined) {
  const some = (least: number, most: number, make: (at: number) => object) =>
    Array.from({ length: random.between(least, most) }, (_, at) => make(at));
  return k.pod(
    path,
    node,
    some(1, 3, () => randomContainer(random, "app")),
    {
      metadata: random.chance(0.7)
        ? k.ownedBy("ReplicaSet", `d${random.between(1, 5)}`, "abc")
        : {},
      spec: {
        initContainers: some(0, 3, (at) =>
          randomContainer(
            random,
            `init${at}`,
            random.chance(0.5) ? { restartPolicy: "Always" } : {},
          ),
        ),
        runtimeClassName: random.chance(0.2) ? "heavy" : undefined,
      },
    },
  );
}

/** The corpus's vector bin packing instances, as clusters that hold one item on each node. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { CommandInput } from "@/lib/model/commands";

/** The fewest bins of any heuristic in the paper that the instances come from, and the optimum. */
export const PACKING_INSTANCES = [
  { name: "New-class1_120_3_0", published: 48, optimum: 43 },
  { name: "Panigrahy-class1_120_3_0", published: 32, optimum: 30 },
  { name: "Panigrahy-class2_120_3_0", published: 86, optimum: 86 },
  { name: "Panigrahy-class8_120_3_0", published: 60, optimum: 60 },
  { name: "Triplet-classC_249_3_0", published: 90, optimum: 83 },
  { name: "Triplet-classF_120_3_0", published: 45, optimum: 40 },
  { name: "Triplet-classF_60_3_0", published: 22, optimum: 20 },
] as const;

/** With `recorded`, each item is put on its node. Otherwise placement spreads them. */
export function packingCommands(
  instance: string,
  resources: readonly string[] = ["cpu", "memory", "disk"],
  recorded: boolean = true,
): CommandInput[] {
  const corpus = process.env.APPORTION_CORPUS || "../shared/data";
  const text = readFileSync(join(corpus, "bin-packing", `${instance}.vbp`), "utf8");
  const [, capacity = [], , ...rows] = text
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const amounts = (sizes: number[]): Record<string, number> =>
    Object.fromEntries(resources.map((resource, at) => [resource, sizes[at] ?? 0]));
  const items = rows.flatMap((row) => new Array<number[]>(row.at(-1) ?? 0).fill(row));
  return items.flatMap((item, at): CommandInput[] => [
    { type: "putNode", name: `node-${at}`, capacity: amounts(capacity) },
    {
      type: "putWorkload",
      name: `item-${at}`,
      requests: amounts(item),
      ...(recorded && { node: `node-${at}` }),
    },
  ]);
}

/** Short ways to set up a rebalance and to read its moves. */
import type { CommandInput } from "@/lib/model/commands";
import type { Plan } from "../decide";
import type { TestCluster } from "./cluster";
import { type Size, size, workload } from "./commands";

type Options = Omit<Extract<CommandInput, { type: "rebalance" }>, "type" | "goal">;

export const balance = (options: Options = {}): CommandInput => ({
  type: "rebalance",
  goal: "balance",
  ...options,
});

export const defragment = (options: Options = {}): CommandInput => ({
  type: "rebalance",
  goal: "defragment",
  ...options,
});

/** A workload whose tasks already run on the node. */
export const on = (
  node: string,
  name: string,
  requests: Size,
  more: Parameters<typeof workload>[1] = {},
) => workload(name, { node, requests: size(requests), ...more });

/** Such as "web n1>n2 balance". */
export const movesOf = ({ moves }: Plan) =>
  moves.map(({ workload, from, to, reason }) => `${workload} ${from}>${to} ${reason}`);

export const reportOf = ({ rebalancings }: Plan) => rebalancings[0]!.report!;

/** How many tasks each node runs, in the order of their names. */
export const tasksByNode = ({ state }: TestCluster) =>
  state.nodes
    .values()
    .sort((one, two) => (one.record.name < two.record.name ? -1 : 1))
    .map(({ tasks }) => tasks.size);

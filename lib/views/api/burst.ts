/** Who would be left short if everything on a node burst at once. */
import { z } from "zod";
import { type Burst, burstOn, type Outcomes, shortOf } from "@/lib/engine/burst";
import type { ClusterState, NodeBook } from "@/lib/engine/state";
import { toPublic } from "@/lib/model/amounts";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { amountColumn, type Column, type Listing } from "../listing";
import type { Filter } from "../query";
import { listNodes } from "./nodes";

const outcomes = z
  .object({ enforced: z.number(), unenforced: z.number() })
  .meta({ id: "ByEnforcement", description: "With `enforceCapacities` on, and off." });

const burstOfResource = z.object({
  size: z.number().describe("The machine, or the capacity where the machine is unknown."),
  system: z.object({ needs: z.number(), gets: outcomes, short: outcomes }),
  tasks: z.array(
    z.object({
      workload: z.string(),
      index: z.int(),
      request: z.number(),
      wants: z.number(),
      cause: z
        .enum(["ungoverned", "limit-above-request"])
        .optional()
        .describe("Why it can squeeze the others, if it can."),
      gets: outcomes,
      short: outcomes.describe("How far below its request it would be."),
    }),
  ),
});

export const burstSchema = z
  .object({
    node: z.string(),
    resources: z
      .record(z.string(), burstOfResource)
      .describe("CPU and memory, where the node's size is known."),
  })
  .meta({ id: "Burst" });

export function burstsOn(state: ClusterState, node: NodeBook): Burst[] {
  return GOVERNED_RESOURCES.flatMap((one) => burstOn(node, one, state.cluster.settings) ?? []);
}

function publicBurst({ resource, size, system, tasks }: Burst): z.output<typeof burstOfResource> {
  const shown = (amount: number): number => toPublic(resource, amount);
  const both = ({ enforced, unenforced }: Outcomes): Outcomes => ({
    enforced: shown(enforced),
    unenforced: shown(unenforced),
  });
  const fate = (request: number, gets: Outcomes): { gets: Outcomes; short: Outcomes } => ({
    gets: both(gets),
    short: both(shortOf(request, gets)),
  });
  return {
    size: shown(size),
    system: { needs: shown(system.needs), ...fate(system.needs, system.gets) },
    tasks: tasks.map(({ request, wants, gets, ...task }) => ({
      ...task,
      request: shown(request),
      wants: shown(wants),
      ...fate(request, gets),
    })),
  };
}

export function listBursts(
  state: ClusterState,
  filter: Filter,
): Listing<NodeBook, z.output<typeof burstSchema>> {
  const { rows, ordering } = listNodes(state, filter);
  const shortfall = (resource: string, mode: keyof Outcomes): Column<NodeBook> =>
    amountColumn(resource, `short of requests, ${mode}`, (node) =>
      burstOn(node, resource, state.cluster.settings)?.tasks.reduce(
        (sum, { request, gets }) => sum + shortOf(request, gets)[mode],
        0,
      ),
    );
  return {
    rows,
    ordering,
    itemOf: (node) => ({
      node: node.record.name,
      resources: Object.fromEntries(
        burstsOn(state, node).map((burst) => [burst.resource, publicBurst(burst)]),
      ),
    }),
    columns: () => [
      ["node", ({ record }) => record.name],
      ...GOVERNED_RESOURCES.flatMap((one) => [
        shortfall(one, "unenforced"),
        shortfall(one, "enforced"),
      ]),
    ],
  };
}

/** The parts that both of Mesos's APIs write alike. */
import { z } from "zod";
import { holdsNothing, joinHoldings, NO_HOLDING } from "@/lib/model/holdings";
import type { Labels } from "@/lib/model/records";
import { double, message } from "./protobuf";
import type { Agent, Resources } from "./reported";
import { type Pool, poolsOf, type Resource, resourceSchema } from "./resources";

export const resourceList = z.array(resourceSchema).default([]);

function counts({ name, type, extras }: Resource): boolean {
  return (type === "SCALAR" || name === "ports") && !extras.includes("revocable");
}

export function sumOf(list: readonly Resource[]): Resources {
  const skipped = list.filter((one) => !counts(one));
  return {
    ...list.filter(counts).reduce(joinHoldings, NO_HOLDING),
    skipped: skipped.map(({ name, type }) => (type === "SCALAR" ? `${name}_revocable` : name)),
  };
}

export function reservedIn(list: readonly Resource[]): Pool[] {
  return poolsOf(list.filter(counts)).filter((pool) => pool.stack[0] && !holdsNothing(pool));
}

export function allocationsIn(list: readonly Resource[]): NonNullable<Agent["allocated"]> {
  return [...new Set(list.map(({ user }) => user))].flatMap((user) =>
    poolsOf(list.filter((one) => one.user === user && counts(one))).map((pool) => ({
      ...pool,
      user,
    })),
  );
}

const named = message({ name: z.string() });

export const domain = message({
  fault_domain: message({ region: named, zone: named }).optional(),
}).transform(({ fault_domain: at }) => at && `${at.region.name}/${at.zone.name}`);

export const condition = {
  active: z.boolean().default(true),
  deactivated: z.boolean().default(false),
  drain_info: message({ state: z.string() }).optional(),
};

export function conditionOf({
  active,
  deactivated,
  drain_info: drain,
}: z.output<z.ZodObject<typeof condition>>): Pick<
  Agent,
  "isConnected" | "isDeactivated" | "isDrained"
> {
  return {
    isConnected: active,
    isDeactivated: deactivated || drain !== undefined,
    isDrained: drain?.state === "DRAINED",
  };
}

export const labelList = z
  .array(message({ key: z.string(), value: z.string().default("") }))
  .default([])
  .transform((list): Labels => Object.fromEntries(list.map(({ key, value }) => [key, value])));

const LATEST_SECOND = 8.64e12;

/** When it first ran, of the statuses that the master has kept. */
export const startTime = z
  .array(message({ state: z.string().optional(), timestamp: double.optional() }))
  .default([])
  .transform((statuses) => {
    const seconds = (statuses.find(({ state }) => state === "TASK_RUNNING") ?? statuses[0])
      ?.timestamp;
    return seconds && seconds > 0 && seconds < LATEST_SECOND
      ? Math.round(seconds * 1000)
      : undefined;
  });

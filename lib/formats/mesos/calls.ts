/** The payloads of the operator API's writes. */
import { z } from "zod";
import { LIMITS } from "@/lib/model/limits";
import { fromMesosName } from "@/lib/model/mesos-names";
import { double, id, message, scalar } from "./protobuf";
import { resourceSchema } from "./resources";

function listOf<Item extends z.ZodType>(item: Item, most: number): z.ZodType<z.output<Item>[]> {
  // Counted first, so that no item of too long a list is read.
  return z
    .array(z.unknown())
    .max(most, `Past the limit of ${most} items`)
    .default([])
    .pipe(z.array(item) as z.ZodType<z.output<Item>[], unknown[]>);
}

const resources = listOf(resourceSchema, LIMITS.mesosResources);
const force = z.boolean().default(false);

const quantities = z
  .record(z.string(), scalar)
  .default({})
  .transform((amounts, context) =>
    Object.fromEntries(
      Object.entries(amounts).map(([name, amount]) => {
        const ours = fromMesosName(name);
        if (!ours)
          context.addIssue(`"${name}" is no resource of Mesos's; it has cpus, mem, disk and gpus`);
        return [ours ?? name, amount];
      }),
    ),
  );

export const quotaRequest = message({ role: z.string(), force, guarantee: resources });
export const weightInfos = listOf(
  message({ role: z.string().trim(), weight: double }),
  LIMITS.roles,
);
const agent = message({ agent_id: id });

export const WRITE_CALLS = {
  RESERVE_RESOURCES: message({ agent_id: id, resources, source: resources }),
  UNRESERVE_RESOURCES: message({ agent_id: id, resources }),
  SET_QUOTA: message({ quota_request: quotaRequest }),
  UPDATE_QUOTA: message({
    force,
    quota_configs: listOf(
      message({ role: z.string(), guarantees: quantities, limits: quantities }),
      LIMITS.roles,
    ),
  }),
  REMOVE_QUOTA: message({ role: z.string() }),
  UPDATE_WEIGHTS: message({ weight_infos: weightInfos }),
  DEACTIVATE_AGENT: agent,
  DRAIN_AGENT: message({
    agent_id: id,
    max_grace_period: message({ seconds: double.default(0), nanos: double.default(0) })
      .transform(({ seconds, nanos }) => seconds + nanos / 1e9)
      .optional(),
    mark_gone: z.boolean().default(false),
  }),
  REACTIVATE_AGENT: agent,
};

export type WriteCall = keyof typeof WRITE_CALLS;
export type Payload<Call extends WriteCall> = z.output<(typeof WRITE_CALLS)[Call]>;

/** The rest of Mesos 1.11's calls. */
export const UNSERVED_CALLS: readonly string[] = [
  ...["UNKNOWN", "SUBSCRIBE", "GET_FLAGS", "GET_METRICS", "GET_MASTER", "GET_EXECUTORS"],
  ...["GET_OPERATIONS", "GET_LOGGING_LEVEL", "SET_LOGGING_LEVEL", "LIST_FILES", "READ_FILE"],
  ...["CREATE_VOLUMES", "DESTROY_VOLUMES", "GROW_VOLUME", "SHRINK_VOLUME", "TEARDOWN"],
  ...["GET_MAINTENANCE_STATUS", "GET_MAINTENANCE_SCHEDULE", "UPDATE_MAINTENANCE_SCHEDULE"],
  ...["START_MAINTENANCE", "STOP_MAINTENANCE", "MARK_AGENT_GONE"],
];

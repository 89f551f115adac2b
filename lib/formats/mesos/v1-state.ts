/** `GET_STATE` and `GET_AGENTS`. */
import { z } from "zod";
import { nameField, roleField } from "@/lib/model/fields";
import { formatPorts } from "@/lib/model/ports";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import type { Steps } from "@/lib/model/steps";
import { type JsonDocument, membersOf, readEach } from "../documents";
import * as common from "./common";
import { taskLimits } from "./flat";
import { double, id, message } from "./protobuf";
import type { Agent, Framework, Holder, Reported, Task } from "./reported";
import type { Resource } from "./resources";

const attribute = message({
  name: z.string(),
  text: message({ value: z.string() }).optional(),
  scalar: message({ value: double }).optional(),
  ranges: message({
    range: z.array(message({ begin: double, end: double })).default([]),
  }).optional(),
  set: message({ item: z.array(z.string()).default([]) }).optional(),
}).transform(({ name, text, scalar, ranges, set }) => {
  const list = ranges ? `[${formatPorts(ranges.range)}]` : `{${set?.item.join(", ") ?? ""}}`;
  return [name, String((text ?? scalar)?.value ?? list)] as const;
});

const agentSchema = message({
  agent_info: message({
    id: id.pipe(nameField),
    hostname: z.string(),
    port: z.int().optional(),
    attributes: z.array(attribute).default([]),
    domain: common.domain.optional(),
  }),
  ...common.condition,
  version: z.string().optional(),
  total_resources: common.resourceList,
  allocated_resources: common.resourceList,
}).transform((agent): Agent & { version?: string } => {
  const { agent_info: info, total_resources: total, allocated_resources: allocated } = agent;
  const used = common.sumOf(allocated);
  return {
    ...{ id: info.id, hostname: info.hostname, port: info.port, version: agent.version },
    attributes: Object.fromEntries(info.attributes),
    faultDomain: info.domain,
    ...common.conditionOf(agent),
    total: common.sumOf(total),
    reserved: common.reservedIn(total),
    isDetailed: true,
    used: used.resources,
    usedPorts: used.ports,
    allocated: common.allocationsIn(allocated),
    frameworkIds: [],
  };
});

/** Its allocations are not read, as they repeat those of all its tasks. */
const frameworkSchema = message({
  id,
  name: z.string().default(""),
  role: roleField.default(DEFAULT_ROLE),
  roles: z.array(roleField).optional(),
}).transform(({ role, roles, ...info }): Framework => ({
  ...info,
  role: roles ? (roles[1] ? undefined : roles[0]) : role,
  used: undefined,
}));

function holdingOf(list: readonly Resource[]): Pick<Holder, "role" | "resources" | "pools"> {
  const role = list.find(({ user }) => user)?.user;
  return { role, resources: common.sumOf(list), pools: common.reservedIn(list) };
}

const taskSchema = message({
  name: z.string().default(""),
  task_id: id,
  framework_id: id,
  agent_id: id,
  executor_id: id.optional(),
  state: z.string(),
  resources: common.resourceList,
  limits: taskLimits.default({}),
  labels: message({ labels: common.labelList }).optional(),
  statuses: common.startTime,
}).transform((task): Task => ({
  ...{ id: task.task_id, name: task.name, state: task.state, limits: task.limits },
  ...{ agentId: task.agent_id, frameworkId: task.framework_id, executorId: task.executor_id },
  labels: task.labels?.labels ?? {},
  startedAt: task.statuses,
  ...holdingOf(task.resources),
}));

const executorSchema = message({
  agent_id: id,
  executor_info: message({
    executor_id: id,
    framework_id: id,
    name: z.string().default(""),
    resources: common.resourceList,
  }),
}).transform(({ agent_id: agentId, executor_info: info }): Holder => ({
  ...{ id: info.executor_id, name: info.name, agentId, frameworkId: info.framework_id },
  ...holdingOf(info.resources),
}));

export function* readV1State({ file, report, value }: JsonDocument): Steps<Reported> {
  const state = membersOf(value);
  const listIn = (member: string): unknown => membersOf(state[`get_${member}`])[member];
  const each = <Schema extends z.ZodType>(
    schema: Schema,
    member: string,
  ): Steps<z.output<Schema>[]> =>
    readEach(schema, listIn(member), `get_${member}.${member}`, report);

  const agents = yield* each(agentSchema, "agents");
  if (!("get_tasks" in state)) return { file, report, kind: "GET_AGENTS", agents };
  const written = listIn("frameworks");
  const infos = Array.isArray(written)
    ? written.map((one) => membersOf(one).framework_info)
    : written;
  return {
    ...{ file, report, kind: "GET_STATE", version: agents[0]?.version, agents },
    frameworks: yield* readEach(frameworkSchema, infos, "get_frameworks.frameworks", report),
    work: {
      tasks: yield* each(taskSchema, "tasks"),
      executors: yield* each(executorSchema, "executors"),
    },
  };
}

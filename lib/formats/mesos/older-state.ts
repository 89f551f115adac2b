/** `/state`, `/state-summary` and `/slaves`. */
import { z } from "zod";
import { nameField, roleField } from "@/lib/model/fields";
import { holdingBeyond, holdsNothing } from "@/lib/model/holdings";
import { DEFAULT_ROLE, PUBLIC_ROLE } from "@/lib/model/role-path";
import type { Steps } from "@/lib/model/steps";
import { type JsonDocument, listAt, membersOf, readEach, readValue } from "../documents";
import * as common from "./common";
import { flat, taskLimits } from "./flat";
import { message } from "./protobuf";
import type { Agent, Framework, Holder, Reported, Task } from "./reported";
import type { Pool } from "./resources";

const agentSchema = message({
  id: nameField,
  hostname: z.string(),
  port: z.int().optional(),
  pid: z.string().optional(),
  attributes: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).default({}),
  domain: common.domain.optional(),
  ...common.condition,
  resources: flat,
  used_resources: flat.optional(),
  reserved_resources: z.record(roleField, flat).default({}),
  reserved_resources_full: z.record(z.string(), common.resourceList).optional(),
  used_resources_full: common.resourceList.unwrap().optional(),
  framework_ids: z.array(z.string()).default([]),
}).transform((agent): Agent => {
  const { reserved_resources_full: detailed, used_resources_full: allocated } = agent;
  const byRole = Object.entries(agent.reserved_resources).map(
    ([role, { resources, ports }]): Pool => ({
      resources,
      ports,
      stack: [{ role, kind: role === PUBLIC_ROLE ? "static" : "dynamic", labels: {} }],
    }),
  );
  return {
    id: agent.id,
    hostname: agent.hostname,
    port: agent.port ?? (Number(/:(\d+)$/.exec(agent.pid ?? "")?.[1]) || undefined),
    attributes: Object.fromEntries(
      Object.entries(agent.attributes).map(([key, value]) => [key, String(value)]),
    ),
    faultDomain: agent.domain,
    ...common.conditionOf(agent),
    total: agent.resources,
    reserved: detailed
      ? common.reservedIn(Object.values(detailed).flat())
      : byRole.filter((pool) => pool.stack[0]?.role !== DEFAULT_ROLE && !holdsNothing(pool)),
    isDetailed: detailed !== undefined,
    used: agent.used_resources?.resources,
    usedPorts: agent.used_resources?.ports ?? [],
    allocated: allocated && common.allocationsIn(allocated),
    frameworkIds: agent.framework_ids,
  };
});

const frameworkSchema = message({
  id: z.string(),
  name: z.string().default(""),
  role: roleField.optional(),
  roles: z.array(roleField).optional(),
  used_resources: flat.optional(),
  resources: flat.optional(),
  offered_resources: flat.optional(),
  offers: z.array(z.unknown()).default([]),
}).transform(({ id, name, role, roles, resources, offers, ...rest }): Framework => {
  const offered =
    rest.offered_resources ?? (offers.length > 0 ? undefined : { resources: {}, ports: [] });
  // Before `used_resources`, there was only what was used and offered together.
  const used = rest.used_resources ?? (resources && offered && holdingBeyond(resources, offered));
  return {
    id,
    name,
    role: roles ? (roles[1] ? undefined : roles[0]) : role,
    used: used?.resources,
  };
});

const holder = {
  name: z.string().default(""),
  slave_id: z.string(),
  role: roleField.optional(),
  resources: flat.default({ resources: {}, ports: [], skipped: [] }),
};

const taskSchema = message({
  ...holder,
  id: z.string(),
  state: z.string(),
  executor_id: z.string().optional(),
  limits: taskLimits.default({}),
  labels: common.labelList,
  statuses: common.startTime,
});

const executorSchema = message({ ...holder, executor_id: z.string() });

export function* readOlderState({ file, report, value }: JsonDocument): Steps<Reported> {
  const top = membersOf(value);
  const agents = yield* readEach(agentSchema, top.slaves, "slaves", report);
  if (!("frameworks" in top)) return { file, report, kind: "/slaves", agents };

  const frameworks: Framework[] = [];
  const tasks: Task[] = [];
  const executors: Holder[] = [];
  const written = listAt(top.frameworks, "frameworks", report).map(membersOf);
  for (const [at, members] of written.entries()) {
    const path = `frameworks[${at}]`;
    const framework = readValue(frameworkSchema, members, path, report);
    yield;
    if (!framework) continue;
    frameworks.push(framework);
    const frameworkId = framework.id;
    for (const task of yield* readEach(taskSchema, members.tasks, `${path}.tasks`, report)) {
      const { slave_id: agentId, executor_id: executorId, statuses: startedAt, role } = task;
      tasks.push({ ...task, agentId, frameworkId, executorId, startedAt, role });
    }
    for (const one of yield* readEach(
      executorSchema,
      members.executors,
      `${path}.executors`,
      report,
    )) {
      executors.push({
        ...one,
        id: one.executor_id,
        agentId: one.slave_id,
        frameworkId,
        role: one.role,
      });
    }
  }
  for (const list of ["orphan_tasks", "recovered_slaves"]) {
    const { length } = listAt(top[list], list, report);
    if (length > 0) report.warning(`The ${length} entries of ${list} are left out`);
  }
  const isSummary = written.length > 0 && !written.some((members) => "tasks" in members);
  const { version } = isSummary ? membersOf(listAt(top.slaves, "slaves", report)[0]) : top;
  const sorter = membersOf(top.flags).role_sorter;
  return {
    ...{ file, report, kind: isSummary ? "/state-summary" : "/state", agents, frameworks },
    version: typeof version === "string" ? version : undefined,
    sorter: typeof sorter === "string" ? sorter : undefined,
    work: isSummary ? undefined : { tasks, executors },
  };
}

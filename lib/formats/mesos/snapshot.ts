/** A master's files to an observation of its cluster. See docs/mesos.md. */
import type { Observation } from "@/lib/model/observation";
import type { SnapshotReading } from "@/lib/model/readings";
import type { RoleRecord } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { type JsonDocument, membersOf } from "../documents";
import { Omissions } from "../omissions";
import { someOf } from "../report";
import { hostsOf } from "./agents";
import { readOlderState } from "./older-state";
import { QUOTA_FILES, readQuotas, readRoles, readWeights, rolesOf, WEIGHT_FILES } from "./policies";
import type { Agent, Reported } from "./reported";
import { standInsFor } from "./stand-ins";
import { checkTotals } from "./totals";
import { readV1State } from "./v1-state";
import { liveWork, workloadsOf } from "./workloads";

function* readV1Roles(document: JsonDocument): Steps<Reported> {
  return { ...(yield* readRoles(document)), kind: "GET_ROLES" };
}

/** How to read it, if it is one of a master's. */
export function mesosReaderOf(document: JsonDocument): (() => Steps<Reported>) | undefined {
  const top = membersOf(document.value);
  const state = top.get_state ?? membersOf(top.subscribed).get_state;
  const inner =
    (read: (document: JsonDocument) => Steps<Reported>, value: unknown) => (): Steps<Reported> =>
      read({ ...document, value });
  const first = Array.isArray(document.value) ? document.value[0] : undefined;

  if (state ?? top.get_agents) return inner(readV1State, state ?? top);
  if ("slaves" in top) return inner(readOlderState, top);
  if (top.get_roles) return inner(readV1Roles, top.get_roles);
  if (top.get_quota) return inner(readQuotas, membersOf(top.get_quota).status);
  if (top.get_weights) return inner(readWeights, membersOf(top.get_weights).weight_infos);
  if ("roles" in top && !("id" in top)) return inner(readRoles, top);
  if (Array.isArray(document.value)) {
    return "weight" in membersOf(first) ? inner(readWeights, document.value) : undefined;
  }
  // With no quota set, a master's reply is empty.
  const isEmpty = Object.keys(top).length === 0;
  return isEmpty || "infos" in top || "configs" in top ? inner(readQuotas, top) : undefined;
}

/** The agents of the main file, each with its reservations in detail where another file has those. */
function detailedAgents(main: Reported, files: readonly Reported[], omissions: Omissions): Agent[] {
  const other = files.find((file) => file !== main && file.agents);
  const details = new Map(other?.agents?.map((agent) => [agent.id, agent]));
  const agents = (main.agents ?? []).map((agent) => {
    const detail = details.get(agent.id);
    details.delete(agent.id);
    if (agent.isDetailed || !detail?.isDetailed) return agent;
    return { ...agent, isDetailed: true, reserved: detail.reserved, allocated: detail.allocated };
  });
  for (const { hostname } of details.values()) {
    omissions.add(`An agent that only ${other?.file} lists is left out`, hostname);
  }
  return agents;
}

function noteGaps(main: Reported, files: readonly Reported[], agents: readonly Agent[]): void {
  const { report } = main;
  if (!main.work) {
    report.warning(
      "This file lists no tasks, so what each role uses on an agent stands as one task, and a role that the file does not give is inferred from the agent's reservations. Import /state for the real ones",
    );
  }
  if (agents.some(({ isDetailed, reserved }) => !isDetailed && reserved.length > 0)) {
    report.info(
      "Reservations are known only by role: slave_public's are taken as static and the others as dynamic, and tasks as using them first. Add /slaves for the rest",
    );
  }
  if (!files.some(({ policies }) => policies)) {
    report.info("This file has no quotas or weights. Add /roles for those");
  }
  if (main.sorter === "random") {
    report.info(
      "This master orders roles by a weighted shuffle, so its shares may not look fair by Apportion's rule",
    );
  }
}

/** A snapshot replaces the whole of the last one, which is easily forgotten when only `/state` is saved again. */
function noteLostPolicies(
  main: Reported,
  files: readonly Reported[],
  roles: readonly RoleRecord[],
): void {
  const lacks = (...kinds: string[]): boolean => !files.some(({ kind }) => kinds.includes(kind));
  const lost = roles.filter(
    ({ quotas, weight }) =>
      (quotas.length > 0 && lacks(...QUOTA_FILES)) ||
      (weight !== undefined && lacks(...WEIGHT_FILES)),
  );
  if (lost.length === 0) return;
  const names = someOf(lost.map(({ path }) => path).sort());
  main.report.warning(
    `The last snapshot's quotas or weights for ${names} are dropped. Add /roles to keep them`,
  );
}

function* contentsOf(
  main: Reported,
  files: readonly Reported[],
): Steps<{ contents: Observation["contents"]; counts: SnapshotReading["counts"] }> {
  const [ofAgents, ofWork] = [new Omissions(), new Omissions()];
  const agents = detailedAgents(main, files, ofAgents);
  const frameworks = new Map(main.frameworks?.map((one) => [one.id, one]));
  const reported = main.work ?? { tasks: standInsFor(agents, frameworks), executors: [] };
  const work = liveWork(reported, new Set(agents.map(({ id }) => id)), ofWork);
  const busy = new Set([...work.tasks, ...work.executors].map(({ agentId }) => agentId));
  yield;
  const hosts = hostsOf(agents, busy, main.report, ofAgents);
  yield;
  const workloads = yield* workloadsOf(work, hosts, frameworks, ofWork);
  if (main.work) yield* checkTotals(files, work, frameworks);
  noteGaps(main, files, agents);
  ofAgents.tell(main.report.warning, "agent");
  ofWork.tell(main.report.warning, "workload");

  const nodes = [...hosts.values()].map(({ node }) => node);
  return {
    contents: {
      nodes,
      reservations: [...hosts.values()].flatMap((one) => one.reservations),
      workloads,
    },
    counts: {
      agents: agents.length,
      "active agents": nodes.filter(({ state }) => state === "active").length,
      ...(main.frameworks && { frameworks: frameworks.size }),
      ...(main.work && { "live tasks": work.tasks.length, executors: work.executors.length }),
    },
  };
}

/** With no file of agents, the cluster's own stay, and so do those of its `roles` that no file speaks of. */
export function* observeMesos(
  files: readonly Reported[],
  roles: readonly RoleRecord[],
): Steps<{ observation: Observation; reading: SnapshotReading }> {
  const slots = new Map<string, Reported>();
  for (const file of files) {
    const slot = file.frameworks ? "state" : file.agents ? "list of agents" : file.kind;
    const earlier = slots.get(slot);
    if (earlier) file.report.error(`An import takes one ${slot}, and ${earlier.file} is another`);
    slots.set(slot, file);
  }
  const main = slots.get("state") ?? slots.get("list of agents");
  const { contents, counts } = main
    ? yield* contentsOf(main, files)
    : { contents: undefined, counts: {} };
  if (!main)
    files[0]?.report.info(
      "This sets quotas and weights alone. Add /state for the agents and tasks",
    );
  const records = rolesOf(files, main ? [] : roles);
  if (main) noteLostPolicies(main, files, roles);
  return {
    observation: { platform: "mesos", contents, roles: records },
    reading: {
      platform: "Mesos",
      version: main?.version,
      files: files.map(({ file, kind }) => ({ file, kind })),
      counts: {
        ...counts,
        quotas: records.filter(({ quotas }) => quotas.length > 0).length,
        weights: records.filter(({ weight }) => weight !== undefined).length,
      },
    },
  };
}

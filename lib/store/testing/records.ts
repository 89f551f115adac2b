import type {
  ClusterRecord,
  ClusterRecords,
  NodeRecord,
  RecordChanges,
  ReservationRecord,
  RoleRecord,
  TaskRecord,
  TaskSpec,
  WorkloadRecord,
} from "@/lib/model/records";
import { DEFAULT_SETTINGS } from "@/lib/model/settings";
import type { Commit } from "../store";

const UNCHANGED = { put: [], remove: [] };

export function cluster(revision: number, fields: Partial<ClusterRecord> = {}): ClusterRecord {
  return {
    id: "main",
    incarnation: "first",
    name: "Main",
    mode: "managed",
    settings: DEFAULT_SETTINGS,
    createdAt: 1_800_000_000_000,
    revision,
    lastSubmission: 0,
    nodeTypes: [],
    lastReservation: 0,
    ...fields,
  };
}

export function node(name: string, fields: Partial<NodeRecord> = {}): NodeRecord {
  return {
    name,
    agentId: name,
    state: "active",
    capacity: { cpu: 64_000_000, memory: 262_144_000 },
    machine: {},
    ports: [],
    labels: { zone: "east" },
    ...fields,
  };
}

function workload(name: string, fields: Partial<WorkloadRecord> = {}): WorkloadRecord {
  return {
    name,
    role: "eng/ci",
    replicas: 10,
    requests: { cpu: 500_000, memory: 512_000 },
    limits: {},
    containers: [],
    ports: [],
    ...fields,
  };
}

export function spec(cpu = 500_000): TaskSpec {
  const amounts = { cpu, memory: 512_000 };
  return {
    role: "eng/ci",
    requests: amounts,
    limits: amounts,
    capped: ["cpu", "memory"],
    ports: [],
  };
}

export function task(name: string, index: number, fields: Partial<TaskRecord> = {}): TaskRecord {
  return {
    workload: name,
    index,
    submission: index,
    spec: spec(),
    node: null,
    pinnedTo: null,
    draws: [],
    guest: false,
    submittedAt: 1_800_000_000_000,
    startedAt: null,
    ...fields,
  };
}

export function put<Value>(...values: Value[]) {
  return { put: values, remove: [] };
}

export function commitOf(
  record: ClusterRecord,
  tables: Partial<RecordChanges> = {},
  extra: Partial<Commit> = {},
): Commit {
  return {
    changes: {
      cluster: record,
      nodes: UNCHANGED,
      roles: UNCHANGED,
      reservations: UNCHANGED,
      workloads: UNCHANGED,
      tasks: UNCHANGED,
      ...tables,
    },
    audit: {
      revision: record.revision,
      at: 1_800_000_000_000 + record.revision,
      actor: "local",
      summary: `Batch ${record.revision}`,
      detail: {
        commands: [],
        commandCount: 0,
        edits: [],
        editCount: 0,
        tasks: { started: 0, stopped: 0, moved: 0 },
      },
    },
    ...extra,
  };
}

/** Three workloads and thirty running tasks for each node. */
export function importOf(nodeCount: number) {
  const nodes = Array.from({ length: nodeCount }, (_, at) => node(`node-${at}`));
  const workloads = Array.from({ length: nodeCount * 3 }, (_, at) => workload(`workload-${at}`));
  const tasks = workloads.flatMap(({ name }, at) => {
    const running = {
      spec: spec(1_000 * at),
      node: `node-${at % nodeCount}`,
      startedAt: 1_800_000_000_000,
    };
    return Array.from({ length: 10 }, (_, index) => task(name, index, running));
  });
  return {
    nodes: { put: nodes, remove: [] },
    workloads: { put: workloads, remove: [] },
    tasks: { put: tasks, remove: [] },
  };
}

function sortedBy<Value>(values: readonly Value[], keyOf: (value: Value) => string) {
  return values.toSorted((left, right) => (keyOf(left) < keyOf(right) ? -1 : 1));
}

/** A load in one fixed order, to compare. */
export function inOrder(records: ClusterRecords | undefined) {
  return (
    records && {
      cluster: records.cluster,
      nodes: sortedBy(records.nodes, ({ name }) => name),
      roles: sortedBy(records.roles, ({ path }) => path),
      reservations: sortedBy(records.reservations, ({ id }) => id),
      workloads: sortedBy(records.workloads, ({ name }) => name),
      tasks: sortedBy(records.tasks, ({ workload, index }) => `${workload}#${index}`),
    }
  );
}

/** What a load gives after a cluster's first commit. */
export function recordsOf({ changes }: Commit): ClusterRecords {
  return {
    cluster: changes.cluster,
    nodes: changes.nodes.put,
    roles: changes.roles.put,
    reservations: changes.reservations.put,
    workloads: changes.workloads.put,
    tasks: changes.tasks.put,
  };
}

/** Each kind with its optional fields set and unset, under names that trip quoting and typing. */
export function everyKindOfRecord() {
  const awkward = `'"\\ $1 ?, é😀 \u2028 --`;
  const ports = [{ begin: 8112, end: 8114 }];
  const reservation = {
    node: "plain",
    role: "eng",
    resources: { cpu: 1 },
    ports,
    labels: {},
    createdAt: 1,
  };
  return {
    nodes: put(
      node("plain"),
      node("007"),
      node("null"),
      node(awkward, {
        ports,
        faultDomain: "",
        upgradeDomain: "1",
        labels: { note: "a\nb\0\ud800" },
      }),
    ),
    roles: put<RoleRecord>(
      { path: "*", weight: 0.1, quotas: [] },
      {
        path: "eng/ci",
        quotas: [{ guarantee: { cpu: 0 }, limit: { disk: 1e15 }, expiresAt: 4e12 }],
      },
    ),
    reservations: put<ReservationRecord>(
      { ...reservation, id: "r1", kind: "static" },
      { ...reservation, id: "r2", kind: "dynamic", principal: "ops", note: awkward, idleSince: 0 },
    ),
    workloads: put(
      workload("web"),
      workload(awkward, {
        replicas: "everyNode",
        limits: { cpu: "unlimited" },
        containers: [{ name: "main", cpuShares: 2, requests: {}, limits: { memory: 1 } }],
        acceptedRoles: [],
      }),
    ),
    tasks: put(
      task("web", 0),
      task(awkward, 249_999, {
        spec: { ...spec(), ports, process: awkward, acceptedRoles: ["*"] },
        node: awkward,
        pinnedTo: awkward,
        draws: [{ reservation: "r1", amounts: { cpu: 1 } }],
        guest: true,
        startedAt: 0,
      }),
    ),
  };
}

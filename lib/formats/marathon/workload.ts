/** One app or pod as a workload. */
import type { CommandInput } from "@/lib/model/commands";
import { counted } from "@/lib/model/format";
import { DEFAULT_ROLE, isWithin, PUBLIC_ROLE } from "@/lib/model/role-path";
import { shortened } from "../report";
import { rulesOf } from "./constraints";
import type { App, Pod } from "./schemas";
import type { Service } from "./services";

type Put = Extract<CommandInput, { type: "putWorkload" }>;
type Written = Record<string, number | string>;

/** What a service's file holds that the workload cannot. */
export interface Remarks {
  readonly omit: (what: string) => void;
  readonly note: (what: string) => void;
}

export interface Roles {
  /** By its top-level group. */
  readonly enforced: string | undefined;
  /** For when the definition has none. */
  readonly given: string | undefined;
}

type Size = Required<Pick<Put, "replicas" | "requests" | "limits" | "containers">> & {
  /** 0 is any port. */
  readonly hostPorts: readonly number[];
};

function amountsOf(
  { cpus, mem, disk, gpus }: Partial<Record<"cpus" | "mem" | "disk" | "gpus", number | string>>,
  keeps: (resource: string) => boolean = () => false,
): Written {
  const all = Object.entries({ cpu: cpus, memory: mem, disk, gpu: gpus });
  return Object.fromEntries(
    all.flatMap(([name, amount]) =>
      amount || (amount === 0 && keeps(name)) ? [[name, amount]] : [],
    ),
  );
}

function volumeSize(volumes: Pod["volumes"], { note }: Remarks): number {
  if (volumes.some(({ external }) => external))
    note("An external volume takes none of an agent's disk");
  if (volumes.some(({ persistent }) => persistent)) {
    note("A persistent volume counts as disk, but its task is not tied to one agent");
  }
  return volumes.reduce((sum, { persistent }) => sum + (persistent?.size ?? 0), 0);
}

function hostPortsOf(app: App, { omit }: Remarks): number[] {
  const { container, networks, portDefinitions, ports, requirePorts } = app;
  const older = container?.docker?.network?.toUpperCase() ?? "HOST";
  const isBridged = older === "BRIDGE" || networks.some(({ mode }) => mode === "container/bridge");
  const mappings = container?.portMappings ?? container?.docker?.portMappings ?? [];
  if (older === "HOST" && !app.ipAddress && networks.every(({ mode }) => mode === "host")) {
    if (mappings.some(({ hostPort }) => hostPort))
      omit("A hostPort in portMappings is not counted, since the app is on the host's network");
    const asked = portDefinitions?.map(({ port }) => port) ?? ports ?? [0];
    // Otherwise they are service ports, and the host's are chosen freely.
    return asked.map((port) => (requirePorts ? port : 0));
  }
  return mappings.flatMap(({ hostPort }) => hostPort ?? (isBridged ? 0 : []));
}

function appSize(app: App, remarks: Remarks): Size {
  const disk = app.disk + volumeSize(app.container?.volumes ?? [], remarks);
  return {
    replicas: app.instances,
    requests: amountsOf({ ...app, disk }),
    limits: amountsOf(app.resourceLimits),
    containers: [],
    hostPorts: hostPortsOf(app, remarks),
  };
}

function podSize(pod: Pod, remarks: Remarks): Size {
  const disk = pod.executorResources.disk + volumeSize(pod.volumes, remarks);
  const executor = {
    name: "(executor)",
    resources: { ...pod.executorResources, disk },
    resourceLimits: {},
  };
  const parts = [...pod.containers, executor];
  // With a zero for what it does not ask, a container is not taken to be uncapped in it.
  const isAsked = (name: string): boolean =>
    parts.some(({ resources }) => name in amountsOf(resources));
  return {
    replicas: pod.scaling.instances,
    requests: {},
    limits: {},
    containers: parts.map(({ name, resources, resourceLimits }) => ({
      name,
      requests: amountsOf(resources, isAsked),
      limits: amountsOf(resourceLimits),
    })),
    hostPorts: pod.containers.flatMap(({ endpoints = [] }) =>
      endpoints.flatMap(({ hostPort }) => hostPort ?? []),
    ),
  };
}

function roleOf(
  service: Service,
  accepted: readonly string[],
  { enforced: enforcedRole, given }: Roles,
  { note }: Remarks,
): string {
  const { id, definition, report } = service;
  if (enforcedRole && (definition.role ?? enforcedRole) !== enforcedRole) {
    report.error(`${id} has the role ${definition.role}, but its group enforces ${enforcedRole}`);
  }
  const [pool, ...others] = accepted.filter((role) => role !== DEFAULT_ROLE);
  const role = enforcedRole ?? definition.role ?? given;
  if (role !== undefined || pool === undefined || others.length > 0) return role ?? DEFAULT_ROLE;
  note(`With no role given, it is taken to be ${pool}, whose reservations are accepted`);
  return pool;
}

export function workloadOf(
  service: Service,
  name: string,
  scheduler: string,
  roles: Roles,
  remarks: Remarks,
): Put {
  const { definition } = service;
  const isPod = "containers" in definition;
  const { hostPorts, ...size } = isPod
    ? podSize(definition, remarks)
    : appSize(definition, remarks);
  const { constraints = [], acceptedResourceRoles: accepted = [] } =
    (isPod ? definition.scheduling?.placement : definition) ?? {};
  const role = roleOf(service, accepted, roles, remarks);
  if (role === PUBLIC_ROLE && accepted.length === 0) {
    remarks.note(
      `With no acceptedResourceRoles, work of ${PUBLIC_ROLE} may use public agents. Give ["*"] to keep it off them`,
    );
  }
  for (const field of service.misplaced) {
    remarks.omit(
      `The field ${shortened(field)} is not read in ${isPod ? "a pod" : "an app"}, so it has no effect`,
    );
  }
  const pools = accepted.filter((pool) => {
    if (pool === DEFAULT_ROLE || isWithin(role, pool)) return true;
    remarks.omit(
      `Work of ${role} cannot use what is reserved for ${pool}, so that is not accepted`,
    );
    return false;
  });
  const chosen = hostPorts.filter((port) => port === 0).length;
  if (chosen > 0)
    remarks.note(
      `Each task's ${counted(chosen, "freely chosen port")} ${chosen === 1 ? "is" : "are"} not counted`,
    );
  const hosted = definition.labels.DCOS_PACKAGE_FRAMEWORK_NAME;
  return {
    ...{ type: "putWorkload", name, role, scheduler, ...size },
    ports: hostPorts.filter(Boolean).map((port) => ({ begin: port, end: port })),
    acceptedRoles:
      accepted.length === 0 ? undefined : [...new Set(pools[0] ? pools : [DEFAULT_ROLE])].sort(),
    ...rulesOf(constraints, (text) =>
      remarks.omit(
        `The constraint ${text} is not modelled, so tasks may go where Marathon would not put them`,
      ),
    ),
    hostsScheduler: hosted || undefined,
  };
}

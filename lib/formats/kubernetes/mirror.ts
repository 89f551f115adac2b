/** An inventory as the file that the server takes: whole, or only what has changed. */
import { isNothing } from "@/lib/model/amounts";
import { withoutUnset } from "@/lib/model/equal";
import { compareText } from "@/lib/model/order";
import { NO_PORTS } from "@/lib/model/ports";
import type { NodeRecord, RoleRecord } from "@/lib/model/records";
import { DEFAULT_ROLE, rolePathProblem } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import type { Fact, Kind, PodFact } from "./facts";
import type { Inventory, Touched } from "./inventory";
import { MIRROR_FORMAT, type MirrorFile } from "./mirror-file";
import type { Shape } from "./pods";
import { limitOf } from "./quotas";
import { ResourceNames } from "./resource-names";
import { measure, usedOf } from "./use";

/** Pods that are past their grace load a node and no quota, so they go under `*` with this name. */
const OVERDUE = " (being deleted)";

/** By namespace. */
type Roles = ReadonlyMap<string, string>;

function namespacesIn({ byNamespace, policies }: Inventory, listed: Iterable<string>): string[] {
  return [...new Set([...listed, ...byNamespace.keys(), ...policies.keys()])];
}

function rolesOf(inventory: Inventory): Roles {
  const names = namespacesIn(inventory, inventory.all("Namespace").keys());
  const teamOf = (name: string): string | undefined => {
    const team = new Map(Object.entries(inventory.get("Namespace", name) ?? {})).get(
      inventory.nestUnder ?? "",
    );
    return team && !rolePathProblem(`${team}/${name}`) ? team : undefined;
  };
  const teams = new Set(names.map(teamOf));
  // A namespace that has a team's name goes below it too, or its quota would hold the whole team.
  const pathOf = (name: string): string =>
    [teamOf(name) ?? (teams.has(name) ? name : []), name].flat().join("/");
  return new Map(names.map((name) => [name, pathOf(name)]));
}

function roleOf({ policies }: Inventory, name: string, path: string): RoleRecord {
  const facts = [...(policies.get(name)?.values() ?? [])].sort((one, two) =>
    compareText(one.key, two.key),
  );
  const valuesOf = <Of extends Kind>(kind: Of): Fact<Of>["value"][] =>
    facts.flatMap((fact) => (fact.kind === kind ? [(fact as Fact<Of>).value] : []));
  const quotas = valuesOf("ResourceQuota");
  const limit = limitOf(quotas);
  return {
    path,
    quotas: Object.keys(limit).length > 0 ? [{ guarantee: {}, limit }] : [],
    namespace: { name, quotas, limitRules: valuesOf("LimitRange").flat() },
  };
}

function nodeOf(inventory: Inventory, name: string): NodeRecord | undefined {
  const record = inventory.get("Node", name);
  const used = usedOf(inventory.get("NodeMetrics", name) ?? new Map());
  if (record) return isNothing(used) ? record : { ...record, used };
  if (!inventory.byNode.has(name)) return undefined;
  return {
    name,
    agentId: name,
    state: "cordoned",
    capacity: {},
    machine: {},
    ports: NO_PORTS,
    labels: {},
  };
}

/** What a further pod would be like: the newest, unless it is being deleted or is a daemon's that waits for one node. */
function modelOf(pods: readonly PodFact[]): PodFact | undefined {
  const isTypical = ({ bound, node }: PodFact): boolean =>
    bound !== "leaving" && (bound !== "daemon" || node !== null);
  return pods.findLast(isTypical) ?? pods.at(-1);
}

class Work {
  readonly shapes: Shape[] = [];
  readonly workloads: MirrorFile["workloads"][number][] = [];
  readonly tasks: MirrorFile["tasks"][number][] = [];
  readonly gone: string[] = [];
  private readonly positions = new Map<string, number>();

  constructor(
    private readonly inventory: Inventory,
    private readonly names: ResourceNames,
  ) {}

  add(
    name: string,
    role: string,
    unsorted: readonly (readonly [key: string, pod: PodFact])[],
  ): void {
    const pods = unsorted.toSorted(
      ([oneKey, one], [twoKey, two]) =>
        (one.createdAt ?? 0) - (two.createdAt ?? 0) || compareText(oneKey, twoKey),
    );
    const model = modelOf(pods.map(([, pod]) => pod));
    if (!model) return void this.gone.push(name);
    for (const [, { shape, node, createdAt, startedAt }] of pods) {
      this.tasks.push([
        this.workloads.length,
        this.positionOf(shape),
        node,
        (node === null ? createdAt : startedAt) ?? null,
      ]);
    }
    const measured = measure(
      pods.flatMap(([key, { shape, node }]) => {
        const sample = node !== null && this.inventory.get("PodMetrics", key);
        return sample ? [[this.shapes[this.positionOf(shape)] as Shape, sample] as const] : [];
      }),
    );
    this.workloads.push(
      withoutUnset({ name, role, shape: this.positionOf(model.shape), measured }),
    );
  }

  private positionOf(shape: string): number {
    if (!this.positions.has(shape))
      this.positions.set(
        shape,
        this.shapes.push(this.names.within(JSON.parse(shape) as Shape)) - 1,
      );
    return this.positions.get(shape) as number;
  }
}

export class MirrorWriter {
  private roles: Roles = new Map();
  private names = new ResourceNames();

  constructor(private readonly inventory: Inventory) {}

  *whole(now: number): Steps<MirrorFile> {
    const { inventory } = this;
    inventory.takeTouched(now);
    this.names = new ResourceNames();
    this.roles = rolesOf(inventory);
    const nodes = new Set([...inventory.all("Node").keys(), ...inventory.byNode.keys()]);
    const all = {
      nodes,
      namespaces: new Set(this.roles.keys()),
      workloads: new Set(inventory.byWorkload.keys()),
    };
    return (yield* this.fileOf(all, now)).file;
  }

  /** What has changed since the last file, whose id was `feed`. */
  *changes(feed: string, now: number): Steps<MirrorFile> {
    const touched = this.inventory.takeTouched(now);
    const before = this.roles;
    if (touched.namespaces.size > 0 && this.mayChangeRoles(touched)) {
      this.roles = rolesOf(this.inventory);
      if ([...before].some(([name, path]) => path !== (this.roles.get(name) ?? path)))
        return yield* this.whole(now);
    }
    const { file, nodes, workloads } = yield* this.fileOf(touched, now);
    const roles = [...touched.namespaces].flatMap((name) =>
      this.roles.has(name) ? [] : (before.get(name) ?? []),
    );
    return { ...file, since: { feed, nodes, roles, workloads } };
  }

  /** Most often only a quota's use has changed. */
  private mayChangeRoles({ namespaces }: Touched): boolean {
    const { inventory } = this;
    return (
      inventory.nestUnder !== undefined ||
      [...namespaces].some((name) => !this.roles.has(name) || !inventory.all("Namespace").has(name))
    );
  }

  private *fileOf(
    touched: Touched,
    now: number,
  ): Steps<{ file: MirrorFile; nodes: string[]; workloads: string[] }> {
    const { inventory } = this;
    const nodes = [...touched.nodes]
      .sort(compareText)
      .map((name) => [name, nodeOf(inventory, name)] as const);
    for (const [, node] of nodes) if (node) this.names.offer(node);
    const work = new Work(inventory, this.names);
    yield* pace([...touched.workloads].sort(compareText), (name) => {
      const pods = [...(inventory.byWorkload.get(name) ?? [])];
      const isOverdue = ([, { overdueAt = Infinity }]: (typeof pods)[number]): boolean =>
        overdueAt < now;
      work.add(
        name,
        this.roles.get(pods[0]?.[1].namespace ?? "") ?? DEFAULT_ROLE,
        pods.filter((pod) => !isOverdue(pod)),
      );
      work.add(name + OVERDUE, DEFAULT_ROLE, pods.filter(isOverdue));
    });
    const roles = [...touched.namespaces].sort(compareText).flatMap((name) => {
      const path = this.roles.get(name);
      return path === undefined ? [] : [roleOf(inventory, name, path)];
    });
    const { shapes, workloads, tasks, gone } = work;
    return {
      file: {
        format: MIRROR_FORMAT,
        version: 1,
        nodes: nodes.flatMap(([, node]) => node ?? []),
        roles,
        shapes,
        workloads,
        tasks,
      },
      nodes: nodes.flatMap(([name, node]) => (node ? [] : [name])),
      workloads: gone,
    };
  }
}

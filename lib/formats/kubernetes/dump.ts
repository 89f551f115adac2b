/** What `kubectl get` has saved, in one file or several of any size, as a mirror's file. */
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { counted, formatExact, listed } from "@/lib/model/format";
import type { SnapshotReading } from "@/lib/model/readings";
import { isRefusal } from "@/lib/model/refusal";
import { DUMP_COMMAND, isRoleLimit, PODS, roundingIn } from "@/lib/model/reported";
import { scaleOf } from "@/lib/model/resources";
import { pace, type Steps } from "@/lib/model/steps";
import { faultOf, type FileReport, type Report, someOf } from "../report";
import { isKind, type Kind, readFact } from "./facts";
import { Inventory } from "./inventory";
import { MirrorWriter } from "./mirror";
import type { MirrorFile } from "./mirror-file";
import { faultIn, type Found, ObjectReader } from "./objects";

const NOUNS: Readonly<Record<Kind, string>> = {
  Node: "nodes",
  Pod: "pods",
  Namespace: "namespaces",
  ResourceQuota: "quotas",
  LimitRange: "limit ranges",
  NodeMetrics: "node samples",
  PodMetrics: "pod samples",
};

/** One file, whose first bytes must come together. Its faults are reported. */
export class DumpFile {
  readonly kinds = new Set<Kind>();
  private readonly skipped = new Set<string>();
  private readonly reader = new ObjectReader();
  private decoder: InstanceType<typeof TextDecoder> | undefined;
  private isBroken = false;

  constructor(
    readonly name: string,
    private readonly inventory: Inventory,
    private readonly report: FileReport,
  ) {}

  push(bytes: Uint8Array): void {
    this.decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? "utf-8");
    this.take(this.reader.push(this.decoder.decode(bytes, { stream: true })));
  }

  end(): void {
    this.take(this.reader.end());
    if (this.skipped.size > 0)
      this.report.info(`Left out, as a mirror has no use for them: ${someOf([...this.skipped])}`);
  }

  private take(objects: Iterable<Found>): void {
    try {
      if (!this.isBroken) for (const found of objects) this.keep(found);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      this.report.error(faultOf(error));
      this.isBroken = true;
    }
  }

  private keep(found: Found): void {
    const { kind, object } = found;
    const version = typeof object.apiVersion === "string" ? object.apiVersion : "v1";
    // Other groups have kinds of the same names, such as Longhorn's Node.
    const isCore = /^(v1|metrics\.k8s\.io\/.*)$/.test(version);
    if (!isKind(kind) || !isCore)
      return void this.skipped.add(isCore ? kind : `${kind} (${version})`);
    try {
      const fact = readFact(kind, object);
      this.kinds.add(kind);
      // An object that comes twice counts once, as it was last.
      if (fact.version >= (this.inventory.all(kind).get(fact.key)?.version ?? 0))
        this.inventory.set(kind, fact.key, fact);
    } catch (error) {
      this.report.error(faultIn(found, error));
    }
  }
}

/** Where a quota's own count is not that of the pods in the files. */
function* disagreements({ roles, workloads, shapes, tasks }: MirrorFile): Steps<string[]> {
  const sums = new Map(roles.map(({ path }) => [path, new Map<string, number>()]));
  yield* pace(tasks, ([workload, shape]) => {
    const sum = sums.get(workloads[workload]?.role ?? "");
    for (const [resource, amount] of Object.entries(shapes[shape]?.requests ?? {}))
      sum?.set(resource, (sum.get(resource) ?? 0) + amount);
  });
  return roles.flatMap(({ path, namespace }) => {
    const sumOf = (resource: string): number => sums.get(path)?.get(resource) ?? 0;
    const figures = sumOf(PODS) / scaleOf(PODS) + 1;
    const entries =
      namespace?.quotas.flatMap((quota) =>
        quota.entries.filter((entry) => isRoleLimit(quota, entry)),
      ) ?? [];
    const odd = entries.find(
      ({ resource, used }) =>
        used !== undefined && Math.abs(used - sumOf(resource)) > roundingIn(resource, figures),
    );
    return odd
      ? [
          `${path} (${odd.key}: ${formatExact(odd.resource, odd.used ?? 0)} against ${formatExact(odd.resource, sumOf(odd.resource))})`,
        ]
      : [];
  });
}

export class Dump {
  private readonly inventory: Inventory;
  private readonly files: DumpFile[] = [];

  constructor(
    private readonly report: Report,
    nestUnder: string | undefined,
  ) {
    this.inventory = new Inventory(nestUnder);
  }

  open(name: string): DumpFile {
    const file = new DumpFile(name, this.inventory, this.report.about(name));
    this.files.push(file);
    return file;
  }

  /** Undefined once the report has an error. */
  *finish(now: number): Steps<MirrorFile | undefined> {
    const { inventory } = this;
    const note = this.report.about(this.files[0]?.name ?? "");
    if (!this.report.failed && inventory.all("Node").size === 0) {
      note.error(
        `There is no node here, and a mirror is made of the whole cluster. Save it with: ${DUMP_COMMAND}`,
      );
    }
    if (this.report.failed) return undefined;
    const file = yield* new MirrorWriter(inventory).whole(now);
    if (inventory.all("Pod").size === 0)
      note.warning("There is no pod here, so every node will look empty");
    const [only, ...others] = inventory.byNamespace.keys();
    if (
      only &&
      others.length === 0 &&
      only !== "kube-system" &&
      inventory.all("Namespace").has("kube-system")
    ) {
      note.warning(
        `Every pod here is in the namespace ${only}. If the cluster has others, save it again with -A`,
      );
    }
    const missing = [...inventory.byNode.keys()].filter((name) => !inventory.all("Node").has(name));
    if (missing.length > 0) {
      note.warning(
        `Pods run on ${counted(missing.length, "node")} that the files lack, shown as cordoned and with no capacity: ${someOf(missing)}`,
      );
    }
    const { nestUnder } = inventory;
    if (nestUnder && !file.roles.some(({ path }) => path.includes("/")))
      note.warning(`No namespace has the label ${nestUnder}, so none is nested`);
    const odd = yield* disagreements(file);
    if (odd.length > 0) {
      note.warning(
        `Some quotas count otherwise than their pods add up to, as when the cluster changed while it was saved. The pods' sums are shown: ${someOf(odd)}`,
      );
    }
    return { ...file, reading: this.reading() };
  }

  private reading(): SnapshotReading {
    const counts = Object.entries(NOUNS).map(
      ([kind, noun]) => [noun, this.inventory.all(kind as Kind).size] as const,
    );
    const finished = [...this.inventory.all("Pod").values()].filter(({ value }) => !value).length;
    return {
      platform: "Kubernetes",
      files: this.files.map(({ name, kinds }) => ({
        file: name,
        kind: listed([...kinds].map((kind) => NOUNS[kind])) || "nothing",
      })),
      counts: Object.fromEntries(
        [...counts, ["finished pods, which take no room", finished] as const].filter(
          ([, count]) => count > 0,
        ),
      ),
    };
  }
}

/** All that is known of a Kubernetes cluster, and what has changed since that was last told. */
import { isSameData } from "@/lib/model/equal";
import type { Fact, Facts, Kind, PodFact } from "./facts";

export interface Touched {
  readonly nodes: Set<string>;
  readonly namespaces: Set<string>;
  /** By the name that their pods give. */
  readonly workloads: Set<string>;
}

function nothingTouched(): Touched {
  return { nodes: new Set(), namespaces: new Set(), workloads: new Set() };
}

/** Pods or policies by something that they share. */
class Groups<Value> extends Map<string, Map<string, Value>> {
  file(group: string, key: string, value: Value | undefined): void {
    const members = this.get(group) ?? new Map<string, Value>();
    if (value === undefined) members.delete(key);
    else members.set(key, value);
    if (members.size > 0) this.set(group, members);
    else this.delete(group);
  }
}

export class Inventory {
  private readonly facts = new Map<Kind, Map<string, Fact>>();
  private touched = nothingTouched();
  readonly byWorkload = new Groups<PodFact>();
  readonly byNode = new Groups<PodFact>();
  readonly byNamespace = new Groups<PodFact>();
  readonly policies = new Groups<Fact>();
  /** Pods that are being deleted, and were still within their grace when last told of. */
  private readonly leaving = new Map<string, PodFact>();

  /** `nestUnder` is the label of a namespace that names the role above it. */
  constructor(readonly nestUnder?: string) {}

  all<Of extends Kind>(kind: Of): Map<string, Fact<Of>> {
    if (!this.facts.has(kind)) this.facts.set(kind, new Map());
    return this.facts.get(kind) as Map<string, Fact<Of>>;
  }

  get<Of extends Kind>(kind: Of, key: string): Facts[Of] | undefined {
    return this.all(kind).get(key)?.value;
  }

  /** With no `fact`, the object has gone. */
  set(kind: Kind, key: string, fact: Fact | undefined): void {
    const old = this.all(kind).get(key);
    if (fact) this.all(kind).set(key, fact);
    else this.all(kind).delete(key);
    const isSample = kind === "NodeMetrics" || kind === "PodMetrics";
    if (!isSample && isSameData(old?.value, fact?.value)) return;
    const [namespace = ""] = key.split("/");
    if (kind === "Node" || kind === "NodeMetrics") this.touched.nodes.add(key);
    else if (kind === "Namespace") this.touched.namespaces.add(key);
    else if (kind === "Pod") {
      this.filePod(key, old?.value as Facts["Pod"], false);
      this.filePod(key, fact?.value as Facts["Pod"], true);
    } else if (kind === "PodMetrics") {
      const pod = this.get("Pod", key);
      if (pod) this.touched.workloads.add(pod.workload);
    } else {
      this.policies.file(namespace, `${kind} ${key}`, fact);
      this.touched.namespaces.add(namespace);
    }
  }

  /** A whole list, in place of the last. */
  replace(kind: Kind, facts: readonly Fact[]): void {
    const kept = new Set(facts.map(({ key }) => key));
    for (const key of this.all(kind).keys()) if (!kept.has(key)) this.set(kind, key, undefined);
    for (const fact of facts) this.set(kind, fact.key, fact);
  }

  /** What has changed since the last call, the passing of time included. */
  takeTouched(now: number): Touched {
    for (const [key, { workload, overdueAt = Infinity }] of this.leaving) {
      if (overdueAt >= now) continue;
      this.leaving.delete(key);
      this.touched.workloads.add(workload);
    }
    const { touched } = this;
    this.touched = nothingTouched();
    return touched;
  }

  private filePod(key: string, pod: Facts["Pod"] | undefined, isThere: boolean): void {
    if (!pod) return;
    const { workload, node, namespace, overdueAt } = pod;
    const value = isThere ? pod : undefined;
    this.byWorkload.file(workload, key, value);
    this.byNamespace.file(namespace, key, value);
    if (node !== null) this.byNode.file(node, key, value);
    if (isThere && overdueAt !== undefined) this.leaving.set(key, pod);
    else this.leaving.delete(key);
    this.touched.workloads.add(workload);
    // Where their own objects are missing, a node and a namespace are there only by their pods.
    if (node !== null && !this.all("Node").has(node)) this.touched.nodes.add(node);
    if (!this.all("Namespace").has(namespace)) this.touched.namespaces.add(namespace);
  }
}

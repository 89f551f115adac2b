/** Small clusters that use, between them, every field that can be stored. */
import { keyOf, type Kind, readFact } from "@/lib/formats/kubernetes/facts";
import { Inventory } from "@/lib/formats/kubernetes/inventory";
import { MirrorWriter } from "@/lib/formats/kubernetes/mirror";
import * as k from "@/lib/formats/kubernetes/testing/objects";
import type { CommandInput } from "@/lib/model/commands";
import { CONTAINER_SETTING_NAMES } from "@/lib/model/container-settings";
import { runToEnd } from "@/lib/model/steps";

const TASKS_OF_TWO_PAGES = 66;

// prettier-ignore
export function managedCommands(expiresAt: string): CommandInput[] {
  const claim = { role: "eng", principal: "ops", labels: { for: "storage" } };
  const settings = Object.fromEntries(CONTAINER_SETTING_NAMES.map((name) => [name, 64]));
  const metrics = {
    cpu: { weight: 2, balancingThreshold: 1.5, activityThreshold: 1, buffer: 0.1 },
    memory: { defragment: true, overbooking: 0.2 },
  };
  return [
    { type: "updateSettings", settings: { strategy: "pack", cpuPercentage: 0.75, loadMetrics: ["load"], metrics } },
    { type: "putNodeType", name: "large", machine: { cpu: 32, memory: "64GiB" }, capacity: { gpu: 2 }, labels: { ssd: "true" } },
    { type: "putNode", name: "n1", nodeType: "large", agentId: "agent-1", faultDomain: "east", upgradeDomain: "1", os: "linux", labels: { note: 'é "雪"\n\\' } },
    { type: "putNode", name: "n2", capacity: { cpu: 8, memory: 8192, licence: 1.5 }, ports: [{ begin: 8000, end: 8100 }], faultDomain: "west", upgradeDomain: "2", taints: [{ key: "team", value: "eng" }] },
    { type: "putNode", name: "n3", capacity: { cpu: 2 }, os: "windows" },
    { type: "setNodeState", node: "n3", state: "drained", gracePeriod: 30 },
    { type: "setQuota", role: "eng", guarantee: { cpu: 4 }, limit: { cpu: 16, gpu: 0 } },
    { type: "setQuota", role: "eng", guarantee: { cpu: 4 }, limit: { cpu: 20 }, expiresAt },
    { type: "setWeight", role: "eng/ci", weight: 0.3 },
    { type: "setRequestRules", role: "strict", require: ["cpu"], maxLimitRatio: 2 },
    { type: "reserve", node: "n1", ...claim, resources: { cpu: 4, memory: 4096 }, ports: [{ begin: 5432, end: 5433 }] },
    { type: "reserve", node: "n1", role: "eng/db", resources: { cpu: 2 }, refines: [claim], note: "For the database", expiresAt },
    { type: "reserve", node: "n2", role: "spare", kind: "static", resources: { cpu: "500m" } },
    { type: "putWorkload", name: "db", role: "eng/db", replicas: 2, requests: { cpu: 1 }, primaryRequests: { cpu: 2 }, ports: [{ begin: 8050, end: 8050 }], apart: "domains", tolerations: [{ key: "team", value: "eng", effect: "NoSchedule" }], upgrading: true },
    { type: "putWorkload", name: "cache", role: "eng", replicas: 4, partitions: 2, requests: { memory: 64 }, spread: [{ by: "ssd", most: 2 }], acceptedRoles: ["*", "eng"], constraint: "ssd == true" },
    { type: "putWorkload", name: "actors", replicas: 2, requests: { cpu: 1 }, process: "host", node: "n1" },
    { type: "putWorkload", name: "logs", replicas: "everyNode", limits: { cpu: "unlimited" }, hostsScheduler: "marathon", containers: [{ name: "ship", cpuShares: 2, requests: { cpu: 0.000001 } }, { name: "pack", limits: { memory: 64 }, host: "container", settings }] },
    { type: "putWorkload", name: "builds", role: "eng/ci", replicas: TASKS_OF_TWO_PAGES, requests: { cpu: 0.25, load: 1 }, scheduler: "marathon" },
  ];
}

/** As a connector sends it. */
export function kubernetesMirror(now: number): object {
  const scope = { scopeName: "PriorityClass", operator: "In", values: ["high"] };
  const objects = [
    k.node("k1"),
    k.nodeSample("k1", "1500m/3Gi"),
    k.namespace("shop", { team: "web" }),
    k.quota("shop/all", { "requests.cpu": "4", services: "5" }, { "requests.cpu": "1" }),
    k.quota("shop/high", { pods: "2" }, undefined, {
      scopeSelector: { matchExpressions: [scope] },
    }),
    k.limitRange("shop/sizes", { max: { cpu: "2" }, default: { memory: "1Gi" } }),
    k.pod("shop/api", "k1", [k.box("500m/1Gi", "1/1Gi"), k.box("100m")], {
      spec: { priorityClassName: "high", schedulerName: "other" },
    }),
    k.podSample("shop/api", { app: "300m/200Mi", app1: "10m/20Mi" }),
    k.pod("shop/agent-x", "k1", k.box("50m"), { metadata: k.ownedBy("DaemonSet", "agent") }),
    k.pod("shop/held", undefined, k.box("1"), { spec: { schedulingGates: [{ name: "review" }] } }),
  ];
  const inventory = new Inventory("team");
  for (const object of objects) {
    const kind = object.kind as Kind;
    inventory.set(kind, keyOf(object.metadata), readFact(kind, object));
  }
  return { ...runToEnd(new MirrorWriter(inventory).whole(now)), feed: "first" };
}

/** A master's state, with an agent that is overfull. */
export const MESOS_STATE = {
  slaves: [{ id: "a", hostname: "m1", resources: { cpus: 2, mem: 4096, ports: "[31000-32000]" } }],
  frameworks: [
    {
      id: "f",
      name: "marathon",
      role: "web",
      tasks: [
        { id: "api.1", name: "api", slave_id: "a", state: "TASK_RUNNING", resources: { cpus: 3 } },
      ],
    },
  ],
};

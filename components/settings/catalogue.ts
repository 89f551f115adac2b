/** How each setting is named and explained, for the Settings page and its forms alike. */
import type { Settings } from "@/lib/model/settings";

export interface Option {
  readonly value: string;
  readonly label: string;
  readonly hint: string;
}

export type Entry = { readonly label: string; readonly hint: string } & (
  | { readonly kind: "switch" | "percentage" | "hours" | "resources" }
  | { readonly kind: "choice"; readonly options: readonly Option[] }
);

export const STRATEGY_OPTIONS: readonly Option[] = [
  { value: "spread", label: "Spread", hint: "Each task goes to the least used node." },
  {
    value: "pack",
    label: "Pack",
    hint: "Tasks fill the nodes that suit their shape, keeping the most room usable.",
  },
];

const DOMAIN_OPTIONS: readonly Option[] = [
  {
    value: "adaptive",
    label: "Adaptive",
    hint: "Quorum safe where the replicas divide evenly over few nodes, and otherwise maximum difference.",
  },
  {
    value: "maxDifference",
    label: "Maximum difference",
    hint: "No domain holds two replicas of a partition more than another.",
  },
  {
    value: "quorumSafe",
    label: "Quorum safe",
    hint: "No domain holds so many replicas that losing it loses the majority.",
  },
];

export type SettingName = Exclude<keyof Settings, "metrics">;

// prettier-ignore
export const ENTRIES: Readonly<Record<SettingName, Entry>> = {
  detectCapacity: { kind: "switch", label: "Derive capacity from machine sizes", hint: "Otherwise only a manual capacity counts." },
  cpuPercentage: { kind: "percentage", label: "CPU for work", hint: "Of each machine's cores." },
  memoryPercentage: { kind: "percentage", label: "Memory for work", hint: "Of each machine's memory." },
  percentageAppliesToManual: { kind: "switch", label: "Apply the percentages to manual capacity too", hint: "As Service Fabric 7 does." },
  loadMetrics: { kind: "resources", label: "Load metrics", hint: "Resources that are unlimited on a node that does not list them." },
  countsPods: { kind: "switch", label: "Count pods", hint: "As Kubernetes does: work added from now on takes one of a node's pods for each task, and a node added has 110. A node that lists none takes no such work." },
  enforceCapacities: { kind: "switch", label: "The runtime enforces capacities", hint: "It holds all of a node's tasks together to the node's capacity, which protects the system. Apportion itself imposes nothing." },
  systemPercentage: { kind: "percentage", label: "Needed by the system", hint: "Of each machine. A node that leaves less is a finding." },
  strategy: { kind: "choice", label: "Choice of node", hint: "", options: STRATEGY_OPTIONS },
  faultDomainRule: { kind: "choice", label: "Fault domains", hint: "A replica waits rather than break this rule.", options: DOMAIN_OPTIONS },
  upgradeDomainRule: { kind: "choice", label: "Upgrade domains", hint: "This rule gives way when no node suits it.", options: DOMAIN_OPTIONS },
  quotaCountsPending: { kind: "switch", label: "Count waiting tasks against limits", hint: "As Kubernetes does: a limit then refuses new work, and holds back none." },
  idleReservationHours: { kind: "hours", label: "Report a reservation idle after", hint: "It becomes a finding, and stays reserved." },
  autoRebalance: { kind: "switch", label: "Rebalance automatically", hint: "An edit that leaves a threshold crossed or a rule broken also moves tasks." },
  preventTransientOvercommit: { kind: "switch", label: "Prevent transient overcommit", hint: "No move counts on room that another move of the same plan frees." },
  allowRepairsDuringUpgrade: { kind: "switch", label: "Repair during upgrades", hint: "Tasks of an upgrading workload may move to mend a broken rule, though never for balance." },
};

export const SECTIONS = {
  Capacity: [
    "detectCapacity",
    "cpuPercentage",
    "memoryPercentage",
    "percentageAppliesToManual",
    "loadMetrics",
    "countsPods",
    "systemPercentage",
    "enforceCapacities",
  ],
  Placement: [
    "strategy",
    "faultDomainRule",
    "upgradeDomainRule",
    "quotaCountsPending",
    "idleReservationHours",
  ],
  Rebalancing: ["autoRebalance", "preventTransientOvercommit", "allowRepairsDuringUpgrade"],
} as const satisfies Record<string, readonly SettingName[]>;

export type Section = keyof typeof SECTIONS;

/** 0.575 as 57.5, without the noise of binary fractions. */
export function asPercent(fraction: number): number {
  return Number((fraction * 100).toFixed(4));
}

import type { FindingKind } from "./finding";

export const REMEDY_OF: Readonly<Record<FindingKind, string>> = {
  "requests-over-capacity": "Rebalance to move tasks off it, or raise its capacity.",
  "guarantees-unbacked": "Add room, bring nodes back, or lower a guarantee.",
  "role-past-limit": "Raise the limit, or scale its work down.",
  "role-near-limit": "Raise the limit if it needs more: work that does not fit under it waits.",
  "placement-broken": "Rebalance to move those tasks, or change the node's labels or taints.",
  "replicas-crowded": "Rebalance to spread them, or add nodes in the other domains.",
  "limits-over-capacity": "Lower those limits, or raise the requests towards them.",
  "work-pending": "Its page says why, and offers fixes that have been tried.",
  "no-eligible-node": "Change its constraint or tolerations, or add a node that they allow.",
  "uncapped-beside-governed":
    "Give them limits, or keep them on nodes of their own with a constraint or a taint.",
  "enforcement-without-capacity": "Give the node or its type a machine size or a capacity.",
  "capacity-unknown": "Give the node or its type a machine size or a capacity.",
  "capacity-above-machine": "Lower the manual capacity, or correct the machine size.",
  "little-system-room": "Lower the node's capacity, or the percentage that work may use.",
  "setting-ignored": "Remove the setting, or constrain the workload to nodes of the other kind.",
  "node-in-band": "Add room, or rebalance.",
  "reservation-idle": "Release it, or give it an expiry.",
};

/** The headers of the columns that are not amounts. */
import type { CsvKind } from "@/lib/model/imports";

export const FIELD_NOUNS = {
  name: "name",
  role: "role",
  node: "node",
  ports: "ports",
  faultDomain: "fault domain",
  upgradeDomain: "upgrade domain",
  agentId: "agent id",
  nodeType: "node type",
  taints: "taints",
  constraint: "placement constraint",
  tolerations: "tolerations",
  apart: "separation of replicas",
  partitions: "partitions",
  state: "state",
  replicas: "replicas",
  weight: "weight",
  kind: "kind",
  principal: "principal",
  note: "note",
  expiresAt: "expiry",
  labels: "list of labels",
  id: "id",
  // Only a replay looks for these.
  arrival: "arrival",
  start: "start",
  end: "end",
  duration: "duration",
} as const;

export type Field = keyof typeof FIELD_NOUNS;

/** The fields that tell one row from another. */
export const KEY_FIELD: Record<CsvKind, Field> = {
  nodes: "name",
  roles: "role",
  reservations: "node",
  workloads: "name",
};

export interface FieldHeader {
  readonly field: Field;
  /** 0 for a sure header. A higher one is a fallback, used only when there is no lower. */
  readonly rank: number;
}

/** A header without its case, spaces and punctuation. */
export function squash(header: string): string {
  return header
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}%]/gu, "");
}

/** Each list has the sure headers, then after a bar the fallbacks, best first. */
function headerTable(lists: Partial<Record<Field, string>>): Map<string, FieldHeader> {
  const table = new Map<string, FieldHeader>();
  for (const [field, list] of Object.entries(lists) as [Field, string][]) {
    const [sure, fallbacks] = list.split("|").map((part) => part.match(/\S+/g));
    for (const header of sure ?? []) table.set(header, { field, rank: 0 });
    fallbacks?.forEach((header, at) => table.set(header, { field, rank: at + 1 }));
  }
  return table;
}

const PORTS = "ports port portrange portranges hostport hostports";
const ROLE = "role rolename rolepath | tenant team queue";
const NODE = "node nodename | hostname host server sn machine agent";

const FIELD_HEADERS: Record<CsvKind, Map<string, FieldHeader>> = {
  nodes: headerTable({
    name: "name node nodename sn hostname host servername machinename | server machine agent nodes nodeid fqdn id",
    // An inventory's "port" is more often that of SSH or of a switch.
    ports: "ports portrange portranges hostports | port hostport",
    faultDomain: "faultdomain failuredomain | fd",
    upgradeDomain: "upgradedomain updatedomain | ud",
    agentId: "agentid slaveid",
    nodeType: "nodetype",
    taints: "taints taint",
    state: "state nodestate | status nodestatus",
    labels: "| labels nodelabels",
  }),
  roles: headerTable({
    role: "role path rolename rolepath | name tenant team queue roles",
    weight: "weight roleweight",
  }),
  reservations: headerTable({
    id: "| reservationid id",
    node: NODE,
    role: `reservedfor ${ROLE}`,
    ports: `reservedports ${PORTS}`,
    kind: "kind reservationkind reservationtype | type",
    principal: "principal reservedby",
    note: "note notes | comment comments reason description",
    expiresAt:
      "expiry expires expiresat expireson expiration expirydate expirationdate expirytime expiresutc expiryutc expiresatutc | validuntil validto until enddate",
  }),
  workloads: headerTable({
    name: "name workload workloadname | podname pod jobname job servicename service deployment appname app application task appid id",
    role: ROLE,
    replicas:
      "replicas replicacount numreplicas numberofreplicas instances instancecount numinstances | desiredreplicas desiredcount desired replica count copies tasks pods quantity qty",
    ports: PORTS,
    node: `runson ${NODE}`,
    constraint: "constraint constraints placementconstraint placementconstraints",
    tolerations: "tolerations toleration",
    apart: "apart",
    partitions: "partitions partitioncount",
  }),
};

export function fieldHeader(kind: CsvKind, header: string): FieldHeader | undefined {
  return FIELD_HEADERS[kind].get(squash(header));
}

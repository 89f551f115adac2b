import type { ColumnType } from "./database";

type Columns = Readonly<Record<string, ColumnType>>;

/** A table as the bulk statements see it. A test holds this list to the migrated database. */
export interface Table {
  readonly name: string;
  /** The primary key, in order. */
  readonly key: Columns;
  readonly rest: Columns;
  /** How many rows one statement takes: 10 to 20 ms of work. */
  readonly chunkRows: number;
}

/** The values of a table's columns, the key's first. */
export type Row = readonly (string | number)[];

function ofCluster(name: string, key: Columns, rest: Columns, chunkRows: number): Table {
  return { name, key: { cluster: "text", ...key }, rest, chunkRows };
}

function ofSignIn(name: string, rest: Columns): Table {
  return {
    name,
    key: { id: "text" },
    rest: { ...rest, createdAt: "text", updatedAt: "text" },
    chunkRows: 500,
  };
}

const document = "text";

/** `clusters` is first, because every writer locks it first. */
export const TABLES = {
  clusters: {
    name: "clusters",
    key: { id: "text" },
    rest: { incarnation: "text", revision: "integer", document },
    chunkRows: 500,
  },
  nodes: ofCluster("nodes", { name: "text" }, { document }, 1_000),
  roles: ofCluster("roles", { path: "text" }, { document }, 1_000),
  reservations: ofCluster("reservations", { id: "text" }, { document }, 1_000),
  workloads: ofCluster("workloads", { name: "text" }, { document }, 1_000),
  tasks: ofCluster("task_pages", { workload: "text", page: "integer" }, { document }, 500),
  auditEntries: ofCluster("audit_entries", { revision: "integer" }, { document }, 200),
  drafts: ofCluster("drafts", { id: "text" }, { version: "integer", document }, 20),
  samples: ofCluster(
    "samples",
    { span: "integer", shard: "integer", start: "integer" },
    { document },
    100,
  ),
  quotaRequests: ofCluster("quota_requests", { id: "text" }, { version: "integer", document }, 200),
  receipts: ofCluster(
    "receipts",
    { key: "text" },
    { fingerprint: "text", reply: "text", stored_at: "bigint" },
    100,
  ),
  changes: ofCluster("changes", { revision: "integer" }, { incarnation: "text", document }, 20),
  milestones: { name: "milestones", key: { name: "text" }, rest: {}, chunkRows: 500 },
  holders: {
    name: "holders",
    key: { kind: "text", id: "text" },
    rest: { document },
    chunkRows: 200,
  },
  counters: {
    name: "counters",
    key: { name: "text" },
    rest: { value: "integer", at: "bigint" },
    chunkRows: 500,
  },
  user: ofSignIn("people", {
    name: "text",
    email: "text",
    emailVerified: "integer",
    groups: "text",
  }),
  account: ofSignIn("accounts", {
    userId: "text",
    providerId: "text",
    accountId: "text",
    password: "text",
  }),
  session: ofSignIn("sessions", { userId: "text", token: "text", expiresAt: "text" }),
  verification: ofSignIn("verifications", { identifier: "text", value: "text", expiresAt: "text" }),
} as const satisfies Record<string, Table>;

export const ALL_TABLES: readonly Table[] = Object.values(TABLES);

export const CLUSTER_TABLES = ALL_TABLES.filter((table) => "cluster" in table.key);

export function columnsOf(table: Table): Columns {
  return { ...table.key, ...table.rest };
}

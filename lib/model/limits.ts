/* Every stated limit. docs/reference/limits.md is generated from these and their doc comments. */

/** A request */
const OF_A_REQUEST = {
  /** A JSON body */
  jsonBodyBytes: 32 * 1024 * 1024,
  /** Levels of JSON, in a body or a file */
  jsonDepth: 32,
  /** Keys in one JSON object */
  jsonKeysPerObject: 1_000,
  /** JSON values, in a body or a file */
  jsonValues: 5_000_000,
  /** Values in one command, or one record of an export */
  valuesPerRecord: 20_000,
  /** Commands in a batch */
  commandsPerBatch: 50_000,
  /** `rebalance` commands in a batch */
  rebalancesPerBatch: 4,
  /** Commands that are copied as a script or YAML for a platform */
  commandsPerScript: 5_000,
  // Less than the 10 MB at which Next cuts a body that passes through the proxy.
  /** A Mesos call */
  mesosBodyBytes: 8 * 1024 * 1024,
  /** Resources in a Mesos call */
  mesosResources: 1_000,
  /** Characters in a manifest for `fit` */
  manifestCharacters: 256 * 1024,
  /** The body of a sign-in */
  signInBytes: 4 * 1024,
  /** Items in a page of a list; a higher `limit` gets 400 */
  pageSize: 1_000,
} as const;

/** An import */
const OF_AN_IMPORT = {
  /** An upload */
  uploadBytes: 64 * 1024 * 1024,
  /** Files in an upload */
  filesPerImport: 100,
  /** Rows in all its CSV files */
  rowsPerImport: 300_000,
  /** Columns in a CSV file */
  csvColumns: 512,
  /** Characters in a row */
  csvRowCharacters: 512 * 1024,
  // A spreadsheet may save all of its 1,048,576 rows.
  /** Lines in a CSV file, the empty ones included */
  csvLines: 2_000_000,
  /** Rows above the header; past them it is not found, which gets 400 */
  csvRowsAboveHeader: 50,
  /** Entries in its archives */
  archiveEntries: 100_000,
  /** What is unpacked of its archives, counting the first look at each XML or JSON entry */
  unpackedBytes: 128 * 1024 * 1024,
  /** One Service Fabric file, whether XML or JSON */
  manifestBytes: 8 * 1024 * 1024,
  /** Service Fabric files */
  manifestsPerImport: 2_000,
  /** Elements and attributes in all of those */
  manifestValues: 1_000_000,
  /** Levels of XML */
  xmlDepth: 32,
  /** Services in an application, and likewise its packages */
  services: 5_000,
  // Its own store takes 1.5 MiB.
  /** Characters in one Kubernetes object */
  objectCharacters: 8 * 1024 * 1024,
  /** Values that one of Marathon's patterns may stand for; past them it is a warning */
  patternValues: 128,
  /** Task indexes in an export, used or skipped */
  taskIndexes: 10_000_000,
} as const;

/** A record */
const OF_A_RECORD = {
  /** Characters in a name or a role */
  nameLength: 253,
  /** Characters in a note, a reason, a label's value or a constraint */
  textLength: 2_000,
  /** Levels of a role */
  roleDepth: 16,
  /** One amount in stored units, which is a billion cores or a trillion of anything else */
  amount: 1e15,
  /** Replicas of a workload */
  replicas: 250_000,
  /** Containers in a workload */
  containers: 64,
  /** Labels */
  labels: 512,
  /** Taints on a node, and likewise tolerations on a workload */
  taints: 64,
  /** Levels of a constraint */
  constraintDepth: 32,
  /** Rules in `spread` */
  spreads: 8,
  /** Ranges of ports */
  portRanges: 256,
  /** Stacked quotas on a role */
  stackedQuotas: 16,
  /** Reservations on a node */
  reservationsPerNode: 256,
  /** Steps in a draft */
  draftSteps: 100,
  /** Nodes that one step adds */
  nodesPerStep: 5_000,
  /** Grants of a person, a group or a token */
  grants: 500,
} as const;

/** A cluster */
const OF_A_CLUSTER = {
  /** Nodes */
  nodes: 50_000,
  /** Node types */
  nodeTypes: 256,
  /** Workloads */
  workloads: 250_000,
  /** Tasks, running or pending */
  tasks: 1_000_000,
  /** Roles */
  roles: 20_000,
  /** Reservations */
  reservations: 100_000,
  /** Kinds of resource */
  resourceNames: 64,
  /** Drafts */
  drafts: 500,
  /** Quota requests; closed ones make way, the dismissed and the asker's own first */
  quotaRequests: 500,
  /** Open quota requests for one role */
  openRequestsPerRole: 5,
  /** Open quota requests from one asker */
  openRequestsPerAsker: 25,
} as const;

/** A replay */
const OF_A_REPLAY = {
  /** Jobs */
  replayJobs: 50_000,
  /** Tasks in all its jobs */
  replayTasks: 100_000,
  /** Tasks in one job */
  replayTasksPerJob: 1_000,
  /** Roles in its demand, and likewise streams */
  replayRoles: 200,
  /** Changes in a policy */
  replayChanges: 200,
  /** Days in any one time or duration */
  replayDays: 3_650,
  /** Tries to place a waiting job under one policy, summed over its events */
  replayTries: 20_000_000,
} as const;

/** A server */
const OF_A_SERVER = {
  /** Clusters */
  clusters: 1_000,
  /** People, and likewise groups and tokens */
  holders: 10_000,
  /** The fraction of Node's heap that the clusters and the writes in hand may fill */
  heapFraction: 0.6,
  /** Seconds to work out one write or dry run, once its turn has come */
  writeSeconds: 120,
} as const;

/** Load */
const OF_LOAD = {
  /** Requests of one caller in a second */
  requestsPerSecond: 1_000,
  /** Requests of one caller in a burst */
  requestBurst: 5_000,
  /** Sign-ins by password in a second; wrong tokens count too, if the admin token is short */
  signInsPerSecond: 10,
  /** Such sign-ins in a burst */
  signInBurst: 200,
  /** Writes and dry runs that run or wait */
  waitingWrites: 2_000,
  /** The bodies of all the requests in hand */
  bodyBytesAtOnce: 256 * 1024 * 1024,
  /** Open event streams */
  eventStreams: 1_000,
  /** Replays at once */
  replaysAtOnce: 4,
} as const;

export const LIMITS = {
  ...OF_A_REQUEST,
  ...OF_AN_IMPORT,
  ...OF_A_RECORD,
  ...OF_A_CLUSTER,
  ...OF_A_REPLAY,
  ...OF_A_SERVER,
  ...OF_LOAD,
} as const;

/** Every message about one of these limits uses these words, whichever reader or schema wrote it. */
export function namesALimit(message: string): boolean {
  return /\bpast the limit of \d/i.test(message);
}

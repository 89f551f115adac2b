/** Every stated limit of size. docs/limits.md lists them for users. */
export const LIMITS = {
  uploadBytes: 64 * 1024 * 1024,
  jsonBodyBytes: 32 * 1024 * 1024,
  /** The bodies of all the requests in hand. */
  bodyBytesAtOnce: 256 * 1024 * 1024,
  jsonDepth: 32,
  jsonKeysPerObject: 1_000,
  jsonValues: 5_000_000,
  /** In one command, or one record of an export. */
  valuesPerRecord: 20_000,
  rebalancesPerBatch: 4,
  commandsPerBatch: 50_000,
  /** Less than the 10 MB at which Next cuts a body that passes through the proxy. */
  mesosBodyBytes: 8 * 1024 * 1024,
  mesosResources: 1_000,
  commandsPerScript: 5_000,
  filesPerImport: 100,
  rowsPerImport: 300_000,
  csvColumns: 512,
  csvRowCharacters: 512 * 1024,
  /** Empty ones included: a spreadsheet may save all of its 1,048,576 rows. */
  csvLines: 2_000_000,
  csvRowsAboveHeader: 50,
  archiveEntries: 100_000,
  /** What is unpacked of an import's archives, counting the first look at each XML or JSON entry. */
  unpackedBytes: 128 * 1024 * 1024,
  /** One Service Fabric file, whether XML or JSON. */
  manifestBytes: 8 * 1024 * 1024,
  manifestsPerImport: 2_000,
  /** Elements and attributes, over all the manifests of an import. */
  manifestValues: 1_000_000,
  xmlDepth: 32,
  /** In one application, and likewise its packages. */
  services: 5_000,
  /** One Kubernetes object, as text. Its own store takes 1.5 MiB. */
  objectCharacters: 8 * 1024 * 1024,
  /** Text that is pasted as a manifest. */
  manifestCharacters: 256 * 1024,
  /** Over an export's workloads, the sum of their highest task indexes. */
  taskIndexes: 10_000_000,
  clusters: 1_000,
  nodes: 50_000,
  workloads: 250_000,
  tasks: 1_000_000,
  replicas: 250_000,
  roles: 20_000,
  reservations: 100_000,
  reservationsPerNode: 256,
  roleDepth: 16,
  nameLength: 253,
  textLength: 2_000,
  resourceNames: 64,
  labels: 512,
  containers: 64,
  nodeTypes: 256,
  /** On a node, and likewise tolerations on a workload. */
  taints: 64,
  constraintDepth: 32,
  spreads: 8,
  /** The values that one of Marathon's patterns may stand for. */
  patternValues: 128,
  portRanges: 256,
  stackedQuotas: 16,
  drafts: 500,
  /** In a cluster. The oldest closed ones make way for new ones. */
  quotaRequests: 500,
  openRequestsPerRole: 5,
  openRequestsPerAsker: 25,
  /** Of one person, group or token. */
  grants: 500,
  /** Of each kind: people, groups and tokens. */
  holders: 10_000,
  draftSteps: 100,
  nodesPerStep: 5_000,
  /** In stored units: a billion cores, or a trillion of anything else. */
  amount: 1e15,
  replayJobs: 50_000,
  replayTasks: 100_000,
  replayTasksPerJob: 1_000,
  /** In a replay's demand, and likewise its streams. */
  replayRoles: 200,
  /** In one policy. */
  replayChanges: 200,
  /** Any one time or duration in a replay. */
  replayDays: 3_650,
  /** Under one policy, the waiting jobs that are tried, summed over its events. */
  replayTries: 20_000_000,
  replaysAtOnce: 4,
  pageSize: 1_000,
  eventStreams: 1_000,
  waitingWrites: 2_000,
  requestsPerSecond: 1_000,
  requestBurst: 5_000,
  signInsPerSecond: 10,
  signInBurst: 200,
  signInBytes: 4 * 1024,
  /** The fraction of Node's heap that the clusters and the writes in hand may fill. */
  heapFraction: 0.6,
} as const;

/** Every message about one of these limits uses these words, whichever reader or schema wrote it. */
export function namesALimit(message: string): boolean {
  return /\bpast the limit of \d/i.test(message);
}

import type { CsvKind } from "@/lib/model/imports";
import { writeCsv } from "@/lib/model/csv-writing";

type Template = readonly [header: string[], ...rows: (string | number | null)[][]];

/** Together these make a small cluster in which all the work runs. */
const TEMPLATES: Record<CsvKind, Template> = {
  nodes: [
    ["name", "cpu", "memory_gib", "gpu", "disk_gib", "resource:fpga", "fault_domain", "rack"],
    ["node-1", 16, 64, null, 500, null, "zone-a", "r1"],
    ["node-2", 16, 64, null, 500, 2, "zone-b", "r2"],
    ["node-3", 32, 256, 4, 2000, null, "zone-c", "r3"],
  ],
  roles: [
    ["role", "weight", "cpu_guarantee", "memory_guarantee_gib", "cpu_limit", "memory_limit_gib"],
    ["web", 2, 8, 16, 24, 64],
    ["data", 1, null, null, 32, 192],
    ["data/kafka", null, 4, 16, null, null],
  ],
  reservations: [
    ["node", "role", "cpu", "memory_gib", "ports", "expires", "note"],
    ["node-1", "data/kafka", 4, 16, "9092-9093", null, "Broker"],
    ["node-2", "web", 2, 4, null, "2099-12-31T00:00:00Z", "Room for a launch"],
  ],
  workloads: [
    ["name", "role", "replicas", "cpu", "memory_mib", "gpu", "cpu_limit", "memory_limit_mib"],
    ["storefront", "web", 4, 0.5, 512, null, 1, 1024],
    ["broker", "data/kafka", 1, 4, 16384, null, null, null],
    ["training", "data", 1, 8, 65536, 2, "unlimited", null],
    ["log-agent", null, "everyNode", 0.1, 128, null, null, null],
  ],
};

export function csvTemplate(kind: CsvKind): string {
  const [header, ...rows] = TEMPLATES[kind];
  return writeCsv(header, rows);
}

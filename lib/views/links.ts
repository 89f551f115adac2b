import type { Finding } from "@/lib/engine/findings/finding";
import { clusterPath } from "@/lib/model/paths";

/** The page on which a finding's cause can be seen. */
export function linkTo(cluster: string, { kind, name }: Finding["subject"]): string {
  switch (kind) {
    case "node":
      return clusterPath(cluster, ["nodes", name]);
    case "workload":
      return clusterPath(cluster, ["workloads", name]);
    case "role":
      return clusterPath(cluster, ["roles"], { role: name });
    case "reservation":
      return clusterPath(cluster, ["reservations"], { id: name });
  }
}

/** What a platform says of a real cluster. Importers make these, and the engine books them as they are. */
import type {
  Draw,
  Mirror,
  NodeRecord,
  ReservationRecord,
  RoleRecord,
  WorkloadRecord,
} from "./records";
import type { Settings } from "./settings";

export interface ObservedTask {
  /** Null while pending. */
  readonly node: string | null;
  /** Where it differs from its workload's record. */
  readonly own?: Partial<Omit<WorkloadRecord, "name" | "role" | "replicas">>;
  readonly draws?: readonly Draw[];
  readonly startedAt?: number;
}

export interface ObservedWorkload {
  readonly record: Omit<WorkloadRecord, "replicas">;
  readonly tasks: readonly ObservedTask[];
}

/** Each table that is given replaces the cluster's, and the others stay. With `gone`, it is an update. */
export interface Observation {
  readonly platform: Mirror["platform"];
  readonly feed?: string;
  /** What an update removes. All that it neither gives nor removes stays. */
  readonly gone?: Readonly<Record<"nodes" | "roles" | "workloads", readonly string[]>>;
  readonly settings?: Partial<Settings>;
  readonly roles?: readonly RoleRecord[];
  readonly contents?: {
    readonly nodes: readonly NodeRecord[];
    /** Their ids run from r1. */
    readonly reservations: readonly Omit<ReservationRecord, "createdAt">[];
    readonly workloads: readonly ObservedWorkload[];
  };
}

/** What a master's files report, in one form whichever of its APIs they came from. */
import type { Amounts, Limits } from "@/lib/model/amounts";
import type { Holding, Labels, Quota } from "@/lib/model/records";
import type { JsonDocument } from "../documents";
import type { Pool } from "./resources";

/** A holding, with the names of what it had that has no place here. */
export interface Resources extends Holding {
  readonly skipped: readonly string[];
}

export interface Agent {
  readonly id: string;
  readonly hostname: string;
  readonly port: number | undefined;
  readonly attributes: Labels;
  readonly faultDomain: string | undefined;
  readonly isConnected: boolean;
  readonly isDeactivated: boolean;
  readonly isDrained: boolean;
  readonly total: Resources;
  readonly reserved: readonly Pool[];
  /** Whether `reserved` has each one's kind, principal and labels, and not only its role. */
  readonly isDetailed: boolean;
  readonly used: Amounts | undefined;
  /** What is in use, by whom and out of which reservation. */
  readonly allocated: readonly (Pool & { readonly user?: string })[] | undefined;
  readonly usedPorts: Holding["ports"];
  readonly frameworkIds: readonly string[];
}

export interface Framework {
  readonly id: string;
  readonly name: string;
  /** Undefined if it has several, or the file does not say. */
  readonly role: string | undefined;
  readonly used: Amounts | undefined;
}

/** A task or an executor. */
export interface Holder {
  readonly id: string;
  readonly name: string;
  readonly agentId: string;
  readonly frameworkId: string;
  readonly role: string | undefined;
  readonly resources: Resources;
  /** Where the file says which reservations it uses. */
  readonly pools?: readonly Pool[];
}

export interface Task extends Holder {
  readonly state: string;
  readonly executorId: string | undefined;
  readonly limits: Limits;
  readonly labels: Labels;
  readonly startedAt: number | undefined;
}

export interface Work {
  readonly tasks: readonly Task[];
  readonly executors: readonly Holder[];
}

export interface Policy {
  readonly role: string;
  readonly weight?: number;
  readonly quota?: Quota;
  /** What the file says that the role's subtree holds. */
  readonly allocated?: Amounts;
}

export interface Reported extends Pick<JsonDocument, "file" | "report"> {
  /** The endpoint or call that gave it. */
  readonly kind: string;
  readonly version?: string;
  readonly sorter?: string;
  readonly agents?: readonly Agent[];
  readonly frameworks?: readonly Framework[];
  readonly work?: Work;
  readonly policies?: readonly Policy[];
}

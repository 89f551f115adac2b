import type { CommandInput } from "./commands";
import type { Waits } from "./waits";

export interface Effect {
  readonly workload: string;
  readonly role: string;
  readonly count: number;
}

/** What a batch does to tasks. Each list is sorted by workload. */
export interface Effects {
  readonly started: readonly Effect[];
  readonly stopped: readonly Effect[];
  readonly moved: readonly Effect[];
}

export type EditKind = "node" | "nodeType" | "role" | "reservation" | "workload" | "settings";

/** One record that a batch changed, in its public form. Null stands for "did not exist". */
export interface Edit {
  readonly kind: EditKind;
  readonly key: string;
  readonly before: object | null;
  readonly after: object | null;
}

export interface AuditEntry {
  readonly revision: number;
  readonly at: number;
  readonly actor: string;
  readonly summary: string;
  readonly reason?: string;
  /** By role, of the tasks that it started. History takes them from here, and so counts each once. */
  readonly waits?: readonly (readonly [role: string, waits: Waits])[];
  /** Never stored: the rest of it is out of the reader's sight. */
  readonly isPart?: true;
  readonly detail: {
    /** A large batch keeps the first of its commands and edits, and the full counts. */
    readonly commands: readonly CommandInput[];
    readonly commandCount: number;
    readonly edits: readonly Edit[];
    readonly editCount: number;
    readonly tasks: { readonly started: number; readonly stopped: number; readonly moved: number };
  };
}

export function tasksIn(effects: readonly Effect[]): number {
  return effects.reduce((sum, { count }) => sum + count, 0);
}

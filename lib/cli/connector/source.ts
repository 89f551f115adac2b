/** What the connector needs of a Kubernetes API server. */
import type { Kind } from "@/lib/formats/kubernetes/facts";

export interface ListPage {
  readonly items: readonly unknown[];
  readonly metadata?: { readonly continue?: string; readonly resourceVersion?: string };
}

export interface WatchEvent {
  readonly type: string;
  readonly object: {
    readonly code?: number;
    readonly message?: string;
    readonly metadata?: { name?: string; namespace?: string; resourceVersion?: string };
  };
}

/** The API server's own refusal. */
export class StatusError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Source {
  page(kind: Kind, token: string | undefined): Promise<ListPage>;
  /** Calls `onOpen` once the server has accepted it, and resolves when the server ends it. */
  watch(
    kind: Kind,
    from: string,
    onOpen: () => void,
    onEvent: (event: WatchEvent) => void,
  ): Promise<void>;
}

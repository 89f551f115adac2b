import type { ClusterRecord } from "./records";

/** How long the demo plays before it stops by itself. */
export const PLAY_MINUTES = 10;

export interface Demo {
  /** While it plays: when it stops, and when work last came and went. */
  readonly play?: { readonly until: number; readonly beatAt: number };
}

/** Undefined for any other cluster, whatever its id, and for a demo that an import has made a mirror. */
export function demoOf({ demo, mode }: ClusterRecord): Demo | undefined {
  return mode === "managed" ? demo : undefined;
}

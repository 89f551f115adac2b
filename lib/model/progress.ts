/** What a long write passes through, in order. A dry run stops before the last. */
export const WRITE_STAGES = ["reading", "placing", "checking", "saving"] as const;
export type WriteStage = (typeof WRITE_STAGES)[number];

/** Asking for this type makes an import report each stage on a line of its own, then its reply. */
export const PROGRESS_TYPE = "application/x-ndjson";

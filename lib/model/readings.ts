/** What an import says it understood. Service Fabric's part is in `fabric-readings.ts`. */
import { z } from "zod";

const tally = z.object({ count: z.int(), names: z.array(z.string()).readonly() });

export const talliesSchema = z.object({
  added: tally,
  changed: tally,
  unchanged: tally,
  missing: tally,
});

export const snapshotReadingSchema = z
  .object({
    platform: z.string(),
    version: z.string().optional(),
    files: z.array(z.object({ file: z.string(), kind: z.string() })),
    counts: z.record(z.string(), z.int()).describe("What the files hold, in the platform's words."),
  })
  .meta({ id: "SnapshotReading" });
export type SnapshotReading = z.output<typeof snapshotReadingSchema>;

export const marathonReadingSchema = z
  .object({ apps: z.int(), pods: z.int(), scheduler: z.string(), workloads: talliesSchema })
  .meta({ id: "MarathonReading" });
export type MarathonReading = z.output<typeof marathonReadingSchema>;

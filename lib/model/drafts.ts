/** A draft holds intentions, which become commands against the cluster as it is each time. */
import { z } from "zod";
import { type CommandInput, commandSchema } from "./commands";
import { amountsField, countField, nameField, roleField, textField } from "./fields";
import { LIMITS } from "./limits";

export const QUOTA_PARTS = ["both", "guarantee", "limit"] as const;

export const stepSchema = z.discriminatedUnion("kind", [
  z
    .strictObject({
      kind: z.literal("commands"),
      commands: z.array(commandSchema).min(1),
      summary: textField.optional(),
    })
    .describe("Applies these commands as they are."),
  z
    .strictObject({
      kind: z.literal("moveQuota"),
      from: roleField,
      to: roleField,
      amounts: amountsField,
      part: z.enum(QUOTA_PARTS).default("both"),
      force: z.boolean().optional(),
    })
    .describe("Takes from one role's guarantee, limit or both, and gives the same to another."),
  z
    .strictObject({
      kind: z.literal("addNodes"),
      like: nameField.describe("The node to copy."),
      count: countField(LIMITS.nodesPerStep, "nodes in a step"),
    })
    .describe("Adds nodes with the size, labels and domains of one that is there."),
  z
    .strictObject({ kind: z.literal("lose"), by: nameField, value: textField })
    .describe(
      "Takes down each node with this value of a property: a label, `NodeName` or `FaultDomain`.",
    ),
]);

export type DraftStep = z.output<typeof stepSchema>;
export type StepInput = z.input<typeof stepSchema>;

export const draftBodySchema = z.strictObject({
  name: nameField,
  steps: z
    .array(stepSchema)
    .max(LIMITS.draftSteps, `Past the limit of ${LIMITS.draftSteps} steps`)
    .default([]),
});

export interface DraftRecord {
  readonly id: string;
  readonly name: string;
  /** Rises with each save, so that two editors cannot undo each other unawares. */
  readonly version: number;
  /** As they were written. */
  readonly steps: readonly StepInput[];
  readonly updatedAt: number;
  /** The revision that it became, and its steps as they then read. */
  readonly applied?: { readonly revision: number; readonly summaries: readonly string[] };
}

export interface ResolvedStep {
  readonly summary: string;
  readonly commands: readonly CommandInput[];
}

/** Writes that come as commands: a batch of changes, and a new cluster. */
import { z } from "zod";
import { requireAdmin } from "@/lib/access/access";
import { requireAtMost } from "@/lib/engine/commands/edit";
import { decide } from "@/lib/engine/decide";
import type { ClusterState } from "@/lib/engine/state";
import { requireSmallRecord } from "@/lib/formats/json";
import { type Command, type CommandInput, commandSchema } from "@/lib/model/commands";
import { clusterIdField, nameField, textField } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { parseCommand, parseOrRefuse } from "@/lib/model/parse";
import type { QuotaRequest } from "@/lib/model/quota-requests";
import { Refusal } from "@/lib/model/refusal";
import { settingsSchema } from "@/lib/model/settings";
import type { Steps } from "@/lib/model/steps";
import { clusterItem } from "@/lib/views/api/cluster";
import type { Depth } from "@/lib/views/api/impact";
import type { Preview } from "@/lib/views/api/impact-schema";
import type { ClusterItem } from "@/lib/views/api/schemas";
import { describeBatch } from "./audit";
import { breathing } from "./breathe";
import { hashOf } from "./digest";
import { withinMemory } from "./memory";
import type { Service } from "./service";

export const changesSchema = z.strictObject({
  commands: z.array(commandSchema),
  reason: textField.optional().describe("Kept in the audit trail."),
  digest: textField.optional().describe("A dry run's digest. Refused if it no longer holds."),
});

/** The commands are then validated one by one, so that a long batch can be paced and a fault placed. */
export const envelopeSchema = changesSchema.extend({
  commands: z.custom<unknown[]>(Array.isArray, "This must be a list of commands"),
});

export const newClusterSchema = z.strictObject({
  id: clusterIdField,
  name: nameField.optional(),
  settings: settingsSchema.partial().optional(),
});

export interface WriteOptions {
  readonly dryRun?: boolean;
  readonly impact?: Depth;
  readonly idempotencyKey?: string;
  readonly signal?: AbortSignal;
  readonly request?: QuotaRequest;
}

export function* parseCommands(inputs: readonly unknown[]): Steps<Command[]> {
  requireAtMost(inputs.length, LIMITS.commandsPerBatch, "commands in a batch", "commands");
  const commands: Command[] = [];
  for (const [command, input] of inputs.entries()) {
    requireSmallRecord(input, { command });
    commands.push(parseCommand(input, command));
    yield;
  }
  return commands;
}

export async function applyChanges(
  service: Service,
  cluster: string,
  body: unknown,
  { dryRun, impact, idempotencyKey: key, signal, request }: WriteOptions = {},
): Promise<Preview> {
  const { commands: inputs, reason, digest } = parseOrRefuse(envelopeSchema, body);
  const commands = await withinMemory(parseCommands(inputs));
  const idempotency = key
    ? { key, fingerprint: await breathing(hashOf([{ reason, digest }, ...commands])) }
    : undefined;
  return service.write({
    cluster,
    dryRun,
    impact,
    reason,
    digest,
    idempotency,
    signal,
    request,
    *prepare(state) {
      return {
        intent: commands,
        commands,
        decide: (now, sight) => decide(state, commands, now, sight),
        inputs: inputs as CommandInput[],
        summary: describeBatch(commands),
        replyWith: (outcome) => outcome,
      };
    },
  });
}

export function requireUnborn({ cluster: { id, revision } }: ClusterState): void {
  if (revision === 0) return;
  throw new Refusal("already-exists", `There is already a cluster "${id}".`, { field: "id" });
}

export async function createCluster(service: Service, body: unknown): Promise<ClusterItem> {
  requireAdmin(service.caller);
  requireSmallRecord(body);
  const { id, name = id, settings } = parseOrRefuse(newClusterSchema, body);
  const inputs: CommandInput[] = settings ? [{ type: "updateSettings", settings }] : [];
  return service.write({
    cluster: id,
    createAs: name,
    *prepare(state) {
      requireUnborn(state);
      const commands = yield* parseCommands(inputs);
      return {
        intent: commands,
        decide: (now) => decide(state, commands, now),
        inputs,
        summary: "Created the cluster",
        replyWith: (_outcome, after) => clusterItem(after),
      };
    },
  });
}

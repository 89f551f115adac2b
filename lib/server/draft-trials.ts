/** Trying a draft and applying it, both through the one write path. */
import { z } from "zod";
import { TRUSTED } from "@/lib/access/access";
import { requireAtMost } from "@/lib/engine/commands/edit";
import { edit } from "@/lib/engine/decide";
import { resolveStep } from "@/lib/engine/draft-steps";
import type { ClusterState } from "@/lib/engine/state";
import {
  type DraftRecord,
  type ResolvedStep,
  type StepInput,
  stepSchema,
} from "@/lib/model/drafts";
import { textField } from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import type { DraftTrial } from "@/lib/views/api/drafts";
import type { Preview } from "@/lib/views/api/impact-schema";
import { describeBatch } from "./audit";
import { applyChanges, parseCommands } from "./changes";
import { getDraft, requireOpen } from "./drafts";
import type { Service } from "./service";

export const draftApplySchema = z.strictObject({
  reason: textField.optional().describe("Kept in the audit trail; by default the draft's name."),
  digest: textField.optional().describe("That of its preview. Refused if it no longer holds."),
});

const IN_FULL = { listed: LIMITS.roles, explained: 10 };

type Resolution = Pick<DraftTrial, "refusal"> & { readonly steps: readonly ResolvedStep[] };

/** Stops at the first step that cannot be resolved. */
function* resolve(
  start: ClusterState,
  inputs: readonly StepInput[],
  now: number,
): Steps<Resolution> {
  const steps: ResolvedStep[] = [];
  let [state, size, rebalances] = [start, 0, 0];
  for (const [at, input] of inputs.entries()) {
    try {
      const step = parseOrRefuse(stepSchema, input);
      const resolved =
        step.kind === "commands"
          ? {
              summary: step.summary ?? describeBatch(step.commands),
              commands: input.kind === "commands" ? input.commands : [],
            }
          : resolveStep(state, step);
      steps.push(resolved);
      // The batch's own limits, before the work that they bound is done step by step.
      size += resolved.commands.length;
      rebalances += resolved.commands.filter(({ type }) => type === "rebalance").length;
      requireAtMost(size, LIMITS.commandsPerBatch, "commands in a batch");
      requireAtMost(rebalances, LIMITS.rebalancesPerBatch, "rebalances in a batch");
      if (inputs.slice(at + 1).every(({ kind }) => kind === "commands")) continue;
      // Quotas are judged once the whole batch is in, so here they are forced.
      const forced = resolved.commands.map((one) =>
        one.type === "setQuota" ? { ...one, force: true } : one,
      );
      state = (yield* edit(state, yield* parseCommands(forced), now)).draft;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return {
        steps,
        refusal: { step: at, code: error.code, message: error.message, field: error.place.field },
      };
    }
  }
  return { steps };
}

export async function tryDraft(
  service: Service,
  cluster: string,
  draft: DraftRecord,
  signal?: AbortSignal,
): Promise<DraftTrial> {
  service.require(cluster, "whole");
  if (draft.applied) return { summaries: draft.applied.summaries, commands: [] };
  const { steps, refusal } = await service.ask(cluster, signal, (state, now) =>
    resolve(state, draft.steps, now),
  );
  const trial = {
    summaries: steps.map(({ summary }) => summary),
    commands: steps.flatMap((one) => one.commands),
  };
  if (refusal || steps.length === 0) return { ...trial, refusal };
  try {
    const options = { dryRun: true, impact: IN_FULL, signal };
    return {
      ...trial,
      // Whoever may read a draft may see what it would do.
      preview: await applyChanges(
        service.as(TRUSTED),
        cluster,
        { commands: trial.commands },
        options,
      ),
    };
  } catch (error) {
    if (!isRefusal(error) || error.status >= 429) throw error;
    const owners = steps.flatMap(({ commands }, at) => commands.map(() => at));
    return {
      ...trial,
      refusal: {
        step: owners[error.place.command ?? -1],
        code: error.code,
        message: error.message,
      },
    };
  }
}

export async function applyDraft(
  service: Service,
  cluster: string,
  id: string,
  body: unknown,
): Promise<Preview> {
  service.require(cluster, "operator");
  const { reason, digest } = parseOrRefuse(draftApplySchema, body);
  const draft = await getDraft(service, cluster, id);
  requireOpen(draft);
  const { steps, refusal } = await service.ask(cluster, undefined, (state, now) =>
    resolve(state, draft.steps, now),
  );
  if (refusal)
    throw new Refusal(refusal.code, `Step ${(refusal.step ?? 0) + 1}: ${refusal.message}`);
  if (steps.length === 0) throw new Refusal("invalid", "The draft has no steps.");
  const batch = {
    commands: steps.flatMap((one) => one.commands),
    reason: reason ?? draft.name,
    digest,
  };
  // Steps are relative, so the key keeps two callers, or a retry, from applying them twice.
  const outcome = await applyChanges(service, cluster, batch, {
    idempotencyKey: `draft ${id} ${draft.version}`,
  });
  const applied = { revision: outcome.revision, summaries: steps.map(({ summary }) => summary) };
  await service.store.saveDraft(cluster, {
    ...draft,
    applied,
    version: draft.version + 1,
    updatedAt: service.now(),
  });
  return outcome;
}

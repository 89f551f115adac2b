/** Drafts, which are stored beside their cluster. */
import { randomBytes } from "node:crypto";
import { z } from "zod";
import { requireAtMost } from "@/lib/engine/commands/edit";
import { draftBodySchema, type DraftRecord, type StepInput } from "@/lib/model/drafts";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { Refusal } from "@/lib/model/refusal";
import type { Service } from "./service";
import { noSuchCluster } from "./write-path";

export const draftUpdateSchema = draftBodySchema.extend({
  version: z.int().describe("The one that was read. Refused if the draft has been saved since."),
});

export async function listDrafts(service: Service, cluster: string): Promise<DraftRecord[]> {
  await service.get(cluster, "whole");
  return service.store.drafts(cluster);
}

export async function getDraft(
  service: Service,
  cluster: string,
  id: string,
): Promise<DraftRecord> {
  await service.get(cluster, "whole");
  const [draft] = await service.store.drafts(cluster, id);
  if (!draft) throw new Refusal("not-found", "There is no such draft.");
  return draft;
}

function stepsIn(body: unknown): StepInput[] {
  return (body as { steps?: StepInput[] }).steps ?? [];
}

export async function createDraft(
  service: Service,
  cluster: string,
  body: unknown,
): Promise<DraftRecord> {
  service.require(cluster, "operator");
  const { name } = parseOrRefuse(draftBodySchema, body);
  requireAtMost(
    (await listDrafts(service, cluster)).length + 1,
    LIMITS.drafts,
    "drafts in a cluster",
  );
  const id = randomBytes(6).toString("hex");
  const draft = { id, name, version: 1, steps: stepsIn(body), updatedAt: service.now() };
  if (!(await service.store.saveDraft(cluster, draft))) throw noSuchCluster(cluster);
  return draft;
}

export function requireOpen({ applied }: DraftRecord): void {
  if (!applied) return;
  throw new Refusal("stale-draft", `This draft has been applied, as revision ${applied.revision}.`);
}

export async function updateDraft(
  service: Service,
  cluster: string,
  id: string,
  body: unknown,
): Promise<DraftRecord> {
  service.require(cluster, "operator");
  const { name, version } = parseOrRefuse(draftUpdateSchema, body);
  const old = await getDraft(service, cluster, id);
  requireOpen(old);
  const draft = { id, name, version: version + 1, steps: stepsIn(body), updatedAt: service.now() };
  if (version === old.version && (await service.store.saveDraft(cluster, draft))) return draft;
  throw new Refusal(
    "stale-draft",
    "Someone else has changed this draft. Look at it again, then repeat your edit.",
  );
}

export async function deleteDraft(
  service: Service,
  cluster: string,
  id: string,
): Promise<DraftRecord> {
  service.require(cluster, "operator");
  const draft = await getDraft(service, cluster, id);
  await service.store.deleteDraft(cluster, id);
  return draft;
}

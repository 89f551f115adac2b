import { z } from "zod";
import type { CommandInput } from "@/lib/model/commands";
import { Refusal } from "@/lib/model/refusal";
import { entrySeen } from "@/lib/views/api/audit-seen";
import { undoOf } from "@/lib/views/api/undo";
import { behind } from "@/lib/views/seen";
import type { Service } from "./service";

export const undoSchema = z
  .object({ commands: z.array(z.looseObject({ type: z.string() })), reason: z.string() })
  .describe("A body for `changes`.");

export interface Undo {
  readonly commands: CommandInput[];
  readonly reason: string;
}

export async function undoFor(service: Service, cluster: string, written: string): Promise<Undo> {
  const state = await service.get(cluster);
  const revision = /^\d{1,9}$/.test(written) ? Number(written) : 0;
  const [stored] = await service.store.audit(cluster, { before: revision + 1, limit: 1 });
  const entry = stored && entrySeen(stored, behind(state).sight);
  if (entry?.revision !== revision)
    throw new Refusal("not-found", "The audit trail has no such revision.");
  const undo = undoOf(state, entry, service.now());
  if (!undo.ok) throw new Refusal("cannot-undo", `This cannot be undone: ${undo.problem}.`);
  return { commands: undo.value, reason: `Undoes revision ${revision}` };
}

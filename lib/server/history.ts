/** Reads history back. */
import type { z } from "zod";
import { joinTallies, shardOf, SHARDS, type Tally } from "@/lib/model/history";
import { Refusal } from "@/lib/model/refusal";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { isWhole, mayName } from "@/lib/model/sight";
import {
  type History,
  historyOf,
  type historyQuerySchema,
  periodOf,
  type periodSchema,
} from "@/lib/views/api/history";
import { type Report, reportOf } from "@/lib/views/api/report";
import { behind } from "@/lib/views/seen";
import { pause } from "./breathe";
import type { Service } from "./service";

export async function readHistory(
  service: Service,
  cluster: string,
  query: z.output<typeof historyQuerySchema>,
): Promise<History> {
  const { sight } = behind(await service.get(cluster));
  const [role, period] = [query.role ?? ROOT_ROLE, periodOf(query, service.now())];
  if (!mayName(sight, role))
    throw new Refusal("forbidden", `You have no grant on ${role}.`, { field: "role" });
  const shards = [ROOT_ROLE, role].map(shardOf);
  const history = historyOf(
    await service.store.history(cluster, { ...period, shards }),
    role,
    period,
  );
  // An edit's summary may name every team that it touched.
  return isWhole(sight)
    ? history
    : { ...history, items: history.items.map((point) => ({ ...point, lastEdit: undefined })) };
}

/** Of every role in sight, or of `only` one. */
export async function readReport(
  service: Service,
  cluster: string,
  query: z.output<typeof periodSchema>,
  only?: string,
): Promise<Report> {
  const { sight } = behind(await service.get(cluster));
  const period = periodOf(query, service.now());
  const totals = new Map<string, Tally>();
  for (const shard of only === undefined ? SHARDS : [shardOf(only)]) {
    for (const { tallies } of await service.store.history(cluster, {
      ...period,
      shards: [shard],
    })) {
      for (const [role, tally] of tallies)
        if (role === (only ?? role) && mayName(sight, role))
          totals.set(role, joinTallies(totals.get(role), tally));
    }
    await pause();
  }
  return reportOf(totals, period);
}

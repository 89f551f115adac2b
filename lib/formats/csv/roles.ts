import type { RoleRecord } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { quoted } from "../report";
import { parsePlainNumber } from "./cells";
import { indexBy, type Planner, type RowPlan, sameValues, unlessEmpty } from "./planner";
import type { RowReader } from "./row-reader";

function planRole(row: RowReader, role: string, current?: RoleRecord): RowPlan | undefined {
  const inForce = current?.quotas.at(-1);
  const guarantee = unlessEmpty(row.amounts("guarantee", inForce?.guarantee));
  const limit = unlessEmpty(row.amounts("limit", inForce?.limit));
  const expiresAt = guarantee || limit ? row.expiry(inForce?.expiresAt) : undefined;
  const weight = row.value("weight", parsePlainNumber, current?.weight) ?? null;

  const setQuota = row.command({ type: "setQuota", role, guarantee, limit, expiresAt });
  if (!setQuota) return undefined;
  const quota = setQuota.command;
  row.checkLimits("limit", quota.limit ?? {}, "guarantee", quota.guarantee ?? {});
  const setWeight = row.command({ type: "setWeight", role, weight });
  if (!setWeight || row.failed) return undefined;

  const sameQuota =
    sameValues(quota.guarantee, inForce?.guarantee) && sameValues(quota.limit, inForce?.limit);
  if (!sameQuota && expiresAt) {
    const message = `The quota of ${quoted(role)} is temporary, and still lapses at ${expiresAt}`;
    row.sheet.table.report.warning(message, row.row.line);
  }
  const commands = [
    ...(sameQuota ? [] : [setQuota]),
    ...(setWeight.command.weight === (current?.weight ?? null) ? [] : [setWeight]),
  ];
  return { isNew: !current, commands: commands.map((command) => ["roles", command]) };
}

export function* rolePlanner(records: readonly RoleRecord[]): Steps<Planner> {
  const byPath = yield* indexBy(records, ({ path }) => path);
  return {
    nameOf: (row) => row.required("role"),
    plan: (row, role) => planRole(row, role, byPath.get(role)),
    *missing(isNamed) {
      for (const { path: role, weight, quotas } of records) {
        if (isNamed(role)) continue;
        const inputs = [
          ...(quotas.length > 0 ? [{ type: "setQuota", role } as const] : []),
          ...(weight === undefined ? [] : [{ type: "setWeight", role, weight: null } as const]),
        ];
        yield { name: role, key: role, removal: inputs.map((input) => ["roles", input]) };
      }
    },
  };
}

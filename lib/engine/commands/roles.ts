import { NO_AMOUNTS, resourcesIn } from "@/lib/model/amounts";
import type { CommandOf } from "@/lib/model/commands";
import { withoutUnset } from "@/lib/model/equal";
import { contrast } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { Quota, RoleRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { resourceNoun } from "@/lib/model/resources";
import { writeRole } from "../books/roles";
import { consumed, roleAccount } from "../read";
import type { Draft } from "../state";
import { type Editing, requireAtMost, requireFuture } from "./edit";

function isBlank({ guarantee, limit }: Quota): boolean {
  return resourcesIn(guarantee, limit).length === 0;
}

/** Changes a role's record, dropping it once it says nothing. */
export function amendRole(draft: Draft, path: string, change: Partial<RoleRecord>): void {
  const record = withoutUnset({ path, quotas: [], ...draft.roles.get(path)?.record, ...change });
  // A blank quota means something only while it hides another.
  const first = record.quotas.findIndex((quota) => !isBlank(quota));
  const quotas = first < 0 ? [] : record.quotas.slice(first);
  const saysNothing =
    (record.weight ?? record.rules ?? record.namespace) === undefined && quotas.length === 0;
  writeRole(draft, path, saysNothing ? undefined : { ...record, quotas });
}

export function setQuota(editing: Editing, command: CommandOf<"setQuota">): void {
  const { draft, quotaClaims } = editing;
  const { role: path, guarantee = NO_AMOUNTS, limit = NO_AMOUNTS, expiresAt } = command;
  requireFuture(expiresAt, editing.now);
  for (const [resource, guaranteed] of Object.entries(guarantee)) {
    const most = limit[resource] ?? Infinity;
    if (guaranteed <= most) continue;
    const [floor, ceiling] = contrast(resource, guaranteed, most);
    throw new Refusal(
      "invalid",
      `The ${resourceNoun(resource)} guarantee of ${floor} is above the limit of ${ceiling}.`,
      { field: `guarantee.${resource}` },
    );
  }

  const role = draft.roles.get(path);
  const stack = role?.record?.quotas ?? [];
  const amends = command.amend && stack.at(-1)?.expiresAt !== undefined;
  // Only a quota that outlasts the new one can come back.
  const outlasting = (amends ? stack.slice(0, -1) : stack).filter(
    (quota) => (quota.expiresAt ?? Infinity) > (expiresAt ?? Infinity),
  );
  const quotas = [...outlasting, withoutUnset({ guarantee, limit, expiresAt })];
  requireAtMost(quotas.length, LIMITS.stackedQuotas, "stacked quotas on a role", "expiresAt");

  if (command.force) {
    quotaClaims.delete(path);
  } else {
    const held = Object.keys(limit).map(
      (name) => [name, consumed(roleAccount(role, name))] as const,
    );
    quotaClaims.set(path, { command: editing.command, consumed: new Map(held) });
  }
  amendRole(draft, path, { quotas });
}

export function setWeight({ draft }: Editing, command: CommandOf<"setWeight">): void {
  amendRole(draft, command.role, { weight: command.weight ?? undefined });
}

export function setRequestRules({ draft }: Editing, command: CommandOf<"setRequestRules">): void {
  const [require, { maxLimitRatio }] = [[...new Set(command.require)].sort(), command];
  const saysSomething = require.length > 0 || maxLimitRatio !== undefined;
  amendRole(draft, command.role, {
    rules: saysSomething ? withoutUnset({ require, maxLimitRatio }) : undefined,
  });
}

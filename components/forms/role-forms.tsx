"use client";

import type { ReactNode } from "react";
import { formatAmount, formatPublic } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { Quota, RequestRules } from "@/lib/model/records";
import { resourceLabel } from "@/lib/model/resources";
import { useCluster } from "../shell/cluster-context";
import { AmountFields, UNITS_HINT } from "./amount-fields";
import { CommandForm } from "./command-form";
import { CheckField, TextField } from "./fields";
import { useForm } from "./form";
import { useRole } from "./lookups";
import { ExpiryField, ForceField, RoleField } from "./shared-fields";
import { amountTexts, readAmounts, readExpiry, readNumber, requireText } from "./values";

function QuotaFields({ role: given, quota }: { role?: string; quota?: Quota }): ReactNode {
  const { values } = useForm();
  const { resources } = useCluster();
  const role = useRole(given ?? values.role);
  const hasQuota = Object.keys({ ...role?.guarantee, ...role?.limit }).length > 0;

  const hintFor = (resource: string): string => {
    const capacity = resources.find(({ name }) => name === resource)?.capacity ?? 0;
    const cluster = `cluster has ${formatAmount(resource, capacity)}.`;
    if (!role) return `The ${cluster}`;
    const waiting = role.pendingRequests[resource]
      ? `, waits for ${formatPublic(resource, role.pendingRequests[resource])}`
      : "";
    return `Consumes ${formatPublic(resource, role.consumed[resource] ?? 0)}${waiting}; the ${cluster}`;
  };
  return (
    <>
      {given === undefined && (
        <RoleField hint={hasQuota && "This role has a quota, which this one replaces whole."} />
      )}
      <AmountFields
        hintFor={hintFor}
        columns={[
          {
            prefix: "guarantee",
            noun: "guarantee",
            initial: amountTexts(quota?.guarantee),
            unset: "none",
          },
          { prefix: "limit", noun: "limit", initial: amountTexts(quota?.limit), unset: "no limit" },
        ]}
      />
      <ForceField />
      <ExpiryField
        initial={quota?.expiresAt}
        hint="Optional. When it lapses, the quota before it returns."
      />
    </>
  );
}

export function QuotaForm({ role, quota }: { role?: string; quota?: Quota }): ReactNode {
  return (
    <CommandForm
      copyFor={["mesos", "kubernetes"]}
      title={role ? `Quota of ${role}` : "Set a quota"}
      intro={`A guarantee is held back even while the role is idle; a limit caps it. Both cover the roles below it, and neither stops running work. ${UNITS_HINT}${quota ? " Empty every amount to remove the quota." : ""}`}
      submitLabel="Save quota"
      done="Quota saved."
      edits={
        role === undefined
          ? undefined
          : {
              list: "roles",
              filter: { role, limit: LIMITS.roleDepth },
              find: { path: role },
              fields: ["guarantee", "limit", "expiresAt"],
            }
      }
      commands={(values) => {
        const [guarantee, limit] = [readAmounts(values, "guarantee"), readAmounts(values, "limit")];
        return [
          {
            type: "setQuota",
            role: role ?? requireText(values, "role", "a role"),
            guarantee,
            limit,
            expiresAt: (guarantee ?? limit) && readExpiry(values, quota?.expiresAt),
            amend: quota?.expiresAt !== undefined || undefined,
            force: "force" in values || undefined,
          },
        ];
      }}
    >
      <QuotaFields role={role} quota={quota} />
    </CommandForm>
  );
}

export function WeightForm({ role, weight }: { role?: string; weight?: number }): ReactNode {
  return (
    <CommandForm
      copyFor={["mesos"]}
      title={role ? `Weight of ${role}` : "Set a weight"}
      intro="When siblings compete, each is due a share in proportion to its weight. Nothing is evicted: shares move as tasks end."
      submitLabel="Save weight"
      done="Weight saved."
      commands={(values) => [
        {
          type: "setWeight",
          role: role ?? requireText(values, "role", "a role"),
          weight: readNumber(values, "weight") ?? null,
        },
      ]}
    >
      {role === undefined && <RoleField />}
      <TextField
        name="weight"
        label="Weight"
        inputMode="decimal"
        defaultValue={weight}
        placeholder="1"
        hint="Above 0. Empty is the default, 1."
      />
    </CommandForm>
  );
}

export function RulesForm({ role, rules }: { role: string; rules?: RequestRules }): ReactNode {
  const names = useCluster().resources.map(({ name }) => name);
  const offered = [...new Set([...names, ...(rules?.require ?? [])])];
  return (
    <CommandForm
      title={`Rules for the requests of ${role}`}
      intro="Quota counts requests, so work with only limits, or with neither, escapes it. These rules hold for new and changed work of the role and those below it."
      submitLabel="Save rules"
      done="Rules saved."
      commands={(values) => [
        {
          type: "setRequestRules",
          role,
          require: offered.filter((name) => `require.${name}` in values),
          maxLimitRatio: readNumber(values, "maxLimitRatio"),
        },
      ]}
    >
      <fieldset className="flex flex-col gap-2">
        <legend className="mb-2 font-medium">Every task must request</legend>
        {offered.map((name) => (
          <CheckField
            key={name}
            name={`require.${name}`}
            label={resourceLabel(name)}
            defaultChecked={rules?.require.includes(name)}
          />
        ))}
      </fieldset>
      <TextField
        name="maxLimitRatio"
        label="Most that a limit may be, in times the request"
        inputMode="decimal"
        defaultValue={rules?.maxLimitRatio}
        placeholder="no rule"
        hint="For CPU and memory. With this set, no task may be uncapped."
      />
    </CommandForm>
  );
}

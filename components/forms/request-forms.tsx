"use client";

import type { ReactNode } from "react";
import { fromPublic, type PublicAmounts } from "@/lib/model/amounts";
import { formatPublic } from "@/lib/model/format";
import { apiPath } from "@/lib/model/paths";
import type { RequestItem } from "@/lib/views/api/quota-requests";
import { useCluster } from "../shell/cluster-context";
import { AmountFields, UNITS_HINT } from "./amount-fields";
import { callApi } from "./api";
import { LinesField } from "./fields";
import { Form } from "./form";
import { useRole } from "./lookups";
import { PreviewedForm } from "./previewed-form";
import { ExpiryField, ForceField } from "./shared-fields";
import { amountTexts, readAmounts, readExpiry, readText, requireText, type Values } from "./values";

interface Asked {
  role: string;
  guarantee?: PublicAmounts;
  limit?: PublicAmounts;
}

function textsOf(amounts: PublicAmounts = {}): Values {
  return amountTexts(
    Object.fromEntries(
      Object.entries(amounts).map(([name, amount]) => [name, fromPublic(name, amount)]),
    ),
  );
}

function ChangeFields({ role: path, ...asked }: Asked): ReactNode {
  const role = useRole(path);
  const hintFor = (resource: string): string | undefined => {
    if (!role) return undefined;
    const side = (name: "guarantee" | "limit"): string => {
      const amount = role[name][resource];
      return amount === undefined ? `no ${name}` : `${name} ${formatPublic(resource, amount)}`;
    };
    return `Now ${side("guarantee")}, ${side("limit")}; consumes ${formatPublic(resource, role.consumed[resource] ?? 0)}.`;
  };
  const columns = (["guarantee", "limit"] as const).map((side) => ({
    prefix: side,
    noun: `new ${side}`,
    initial: textsOf(asked[side]),
    unset: "as it is",
  }));
  return <AmountFields columns={columns} hintFor={hintFor} />;
}

function readChange(values: Values): object {
  return {
    guarantee: readAmounts(values, "guarantee") ?? {},
    limit: readAmounts(values, "limit") ?? {},
  };
}

const UNTIL =
  "Optional. It then lapses by itself, with a warning before, and stops nothing that runs.";

export function AskForm({ reason, ...asked }: Asked & { reason?: string }): ReactNode {
  const { id } = useCluster();
  return (
    <Form
      title={`Ask for more for ${asked.role}`}
      intro={`Give the new totals, of only what is to change. An operator sees this with the role's use in the past week. ${UNITS_HINT}`}
      submitLabel="Send request"
      save={async (values) => {
        const body = {
          role: asked.role,
          ...readChange(values),
          expiresAt: readExpiry(values),
          reason: requireText(values, "reason", "a reason"),
        };
        await callApi(apiPath(id, "quota-requests"), "POST", body);
        return { message: "Request sent. Its answer will come to the inbox." };
      }}
    >
      <ChangeFields {...asked} />
      <ExpiryField hint={UNTIL} />
      <LinesField name="reason" label="Reason" defaultValue={reason} spellCheck />
    </Form>
  );
}

export function ApproveForm({ request }: { request: RequestItem }): ReactNode {
  const { id, role, asked, by, reason } = request;
  const until = asked.expiresAt === undefined ? undefined : Date.parse(asked.expiresAt);
  return (
    <PreviewedForm
      title={`Approve more for ${role}`}
      intro={`${by} asks: “${reason}”${useCluster().mirror ? " This cluster is observed, so approving gives the change to run there." : ""}`}
      submitLabel="Approve"
      done="Approved."
      route={["quota-requests", id, "answer"]}
      remark="note"
      bodyOf={(values) => ({
        decision: "approve",
        ...readChange(values),
        expiresAt: readExpiry(values, until) ?? null,
        force: "force" in values || undefined,
      })}
    >
      <ChangeFields role={role} guarantee={asked.guarantee} limit={asked.limit} />
      <ForceField />
      <ExpiryField initial={until} hint={UNTIL} />
      <LinesField name="note" label="Note to the lead" placeholder="Optional" rows={1} spellCheck />
    </PreviewedForm>
  );
}

const CLOSINGS = {
  decline: ["Decline", "The lead finds your note in their inbox.", "Declined."],
  withdraw: ["Withdraw", "It leaves the operators' inbox, and nothing changes.", "Withdrawn."],
} as const;

export function CloseRequestForm({
  id,
  role,
  decision,
}: {
  id: string;
  role: string;
  decision: keyof typeof CLOSINGS;
}): ReactNode {
  const [cluster, [verb, intro, message]] = [useCluster().id, CLOSINGS[decision]];
  return (
    <Form
      title={`${verb} the request for ${role}`}
      intro={intro}
      submitLabel={verb}
      save={async (values) => {
        await callApi(apiPath(cluster, ["quota-requests", id, "answer"]), "POST", {
          decision,
          note: readText(values, "note"),
        });
        return { message };
      }}
    >
      <LinesField name="note" label="Note" placeholder="Optional" spellCheck />
    </Form>
  );
}

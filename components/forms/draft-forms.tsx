"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { apiPath, clusterPath } from "@/lib/model/paths";
import type { Outcome } from "@/lib/views/api/schemas";
import { useCluster } from "../shell/cluster-context";
import { callApi, describeEffects, FormError } from "./api";
import { TextField } from "./fields";
import { Form } from "./form";
import { ReasonField } from "./shared-fields";
import { readText, requireText } from "./values";

export function NewDraftForm(_props: object): ReactNode {
  const { id } = useCluster();
  return (
    <Form
      title="New draft"
      intro="A draft is stored, and has a link to share. It changes nothing until it is applied."
      submitLabel="Create draft"
      save={async (values) => {
        const name = requireText(values, "name", "the draft a name");
        const draft = await callApi<{ id: string }>(apiPath(id, "drafts"), "POST", { name });
        return { message: "Draft created.", goTo: clusterPath(id, ["plan", draft.id]) };
      }}
    >
      <TextField name="name" label="Name" placeholder="Lose zone a" />
    </Form>
  );
}

interface DraftProps {
  draft: string;
  name: string;
}

export function ApplyDraftForm({
  draft,
  name,
  digest,
  outcome,
}: DraftProps & { digest: string; outcome: string }): ReactNode {
  const { id } = useCluster();
  const router = useRouter();
  return (
    <Form
      title={`Apply ${name}`}
      intro="All of its steps are applied as one batch, exactly as the page shows them, or else none."
      submitLabel="Apply draft"
      save={async (values) => {
        const body = { reason: readText(values, "reason"), digest };
        const { effects } = await callApi<Outcome>(
          apiPath(id, ["drafts", draft, "apply"]),
          "POST",
          body,
        ).catch((error: FormError) => {
          if (error.code !== "stale-preview") throw error;
          router.refresh();
          throw new FormError(
            "The cluster or the draft has changed what this would do. Cancel, and look at it again.",
          );
        });
        return { message: `Draft applied. ${describeEffects(effects)}`.trim() };
      }}
    >
      <p className="text-base">{outcome}</p>
      <ReasonField initial={name} />
    </Form>
  );
}

export function DeleteDraftForm({ draft, name }: DraftProps): ReactNode {
  const { id } = useCluster();
  return (
    <Form
      title={`Delete ${name}`}
      intro="Its link stops working. The cluster is not changed."
      submitLabel="Delete draft"
      destructive
      save={async () => {
        await callApi(apiPath(id, ["drafts", draft]), "DELETE");
        return { message: "Draft deleted.", goTo: clusterPath(id, ["plan"]) };
      }}
    />
  );
}

import { Download, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { counted } from "@/lib/model/format";
import { apiPath, clusterPath } from "@/lib/model/paths";
import type { DraftView } from "@/lib/views/pages/plan";
import { CopyCommands } from "../forms/platform-script";
import { OpenForm } from "../forms/sheet-context";
import type { FormRequest } from "../forms/catalogue";
import { Differences } from "../preview/differences";
import { headlineOf } from "../preview/words";
import type { ViewProps } from "../table/address";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { ErrorNotice } from "../ui/notice";
import { Card, Page } from "../ui/page";
import { Outcome } from "./outcome";
import { RemoveStep } from "./remove-step";

type Props = ViewProps<DraftView>;

function Lead({ cluster, view: { draft, refusal, preview } }: Props): ReactNode {
  if (draft.applied) {
    return (
      <>
        This draft was applied as revision {draft.applied.revision}.{" "}
        <Link href={clusterPath(cluster, ["activity"])} className="link">
          Activity
        </Link>{" "}
        has what it did, and its undo.
      </>
    );
  }
  if (refusal) return "As the cluster is now, this draft would be refused.";
  if (!preview?.impact)
    return "Add a step, and this page shows what it would do to the cluster as it is now.";
  const { note, caveat, brokenGuarantees } = preview.impact;
  const guarantees =
    brokenGuarantees.length > 0
      ? `${counted(brokenGuarantees.length, "guarantee breaks", "guarantees break")}.`
      : "No guarantee breaks.";
  return (
    <>
      <b>{headlineOf(preview)}</b> {note ?? caveat} {guarantees} Nothing real has changed.
    </>
  );
}

function StepList({
  view: { draft, summaries, refusal, places, differences, quotaEdits },
}: Props): ReactNode {
  const additions: [string, FormRequest][] = [
    ["Move quota", { form: "moveQuota", props: {} }],
    ["Lose a node or zone", { form: "lose", props: { places } }],
    ["Add nodes", { form: "addNodes", props: { nodes: places.NodeName ?? [] } }],
    ["Rebalance", { form: "rebalanceStep", props: {} }],
    ["Quota", { form: "quota", props: {} }],
    ["Weight", { form: "weight", props: {} }],
    ["Workload", { form: "workload", props: {} }],
  ];
  return (
    <Card title="Steps">
      <ol className="divide-y border-t empty:hidden">
        {draft.steps.map((_, at) => (
          <li key={at} className="flex flex-col gap-1.5 px-4 py-2">
            <div className="flex min-h-7 items-center gap-3">
              <span className="text-muted">{at + 1}</span>
              <span className="mr-auto min-w-0 wrap-anywhere">
                {summaries[at] ?? (
                  <span className="text-muted">
                    {at === refusal?.step ? "This step cannot be made" : "Not reached"}
                  </span>
                )}
              </span>
              {!draft.applied && <RemoveStep draft={draft} at={at} />}
            </div>
            {refusal && at === (refusal.step ?? draft.steps.length - 1) && (
              <ErrorNotice>{refusal.message}</ErrorNotice>
            )}
          </li>
        ))}
      </ol>
      {differences.length > 0 && (
        <div className="border-t px-4 py-3">
          <Differences differences={differences} others={0} />
        </div>
      )}
      {quotaEdits.length > 0 && (
        <div className="border-t px-4 py-2">
          <CopyCommands commands={quotaEdits} />
        </div>
      )}
      {!draft.applied && (
        <div
          role="group"
          aria-label="Add a step"
          className="flex flex-wrap gap-1 border-t px-2 py-2"
        >
          {additions.map(([label, request]) => (
            <OpenForm key={label} variant="quiet" opens={{ ...request, draft }}>
              <Plus /> {label}
            </OpenForm>
          ))}
        </div>
      )}
    </Card>
  );
}

export function Draft(props: Props): ReactNode {
  const { cluster, view } = props;
  const { draft, preview, isManaged } = view;
  const named = { draft: draft.id, name: draft.name };
  const actions = (
    <>
      <OpenForm opens={{ form: "deleteDraft", props: named }}>Delete</OpenForm>
      {preview && (
        <a
          href={apiPath(cluster, ["drafts", draft.id, "trial"], { format: "csv" })}
          download
          className={buttonClass()}
        >
          <Download /> Export CSV
        </a>
      )}
      {preview && isManaged && (
        <OpenForm
          variant="primary"
          opens={{
            form: "applyDraft",
            props: { ...named, digest: preview.digest, outcome: headlineOf(preview) },
          }}
        >
          Apply
        </OpenForm>
      )}
    </>
  );
  return (
    <Page
      title={draft.name}
      parent={{ href: clusterPath(cluster, ["plan"]), label: "Plan" }}
      lead={<Lead {...props} />}
      actions={actions}
    >
      <StepList {...props} />
      {preview?.impact && (
        <Outcome
          cluster={cluster}
          effects={preview.effects}
          impact={preview.impact}
          roleOf={view.roleOf}
        />
      )}
    </Page>
  );
}

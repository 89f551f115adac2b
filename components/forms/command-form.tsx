"use client";

/** A form whose fields make one batch of commands. It previews them as they are typed, and saves that preview. */
import { type ReactNode, useState } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { apiPath } from "@/lib/model/paths";
import type { Preview } from "@/lib/views/api/impact-schema";
import type { Outcome } from "@/lib/views/api/schemas";
import { PreviewSummary } from "../preview/summary";
import { useCluster } from "../shell/cluster-context";
import { callApi, describeEffects, FormError } from "./api";
import { Form, type Frame, type Saved } from "./form";
import { CopyForMesos } from "./mesos-script";
import { Pane } from "./pane";
import { useDraft } from "./sheet-context";
import { StepForm } from "./step-form";
import { useAnswer } from "./use-answer";
import { type EditedRecord, useChangeGuard } from "./use-change-guard";
import { readText, type Values } from "./values";

interface Props extends Frame {
  commands: (values: Values) => CommandInput[] | Promise<CommandInput[]>;
  /** What to say once it is saved, before its effects on tasks. */
  done: string;
  goTo?: string;
  edits?: EditedRecord;
  /** Whether Mesos has calls for this edit. */
  forMesos?: boolean;
  reason?: string;
}

const STALE =
  "Someone else's edit has changed what this would do, so nothing was saved. The preview below is new: save again to confirm it.";

export function ReasonField({ initial }: { initial?: string }): ReactNode {
  return (
    <label className="mt-auto flex flex-col gap-1.5">
      <span className="font-medium">Reason</span>
      <input
        name="reason"
        defaultValue={initial}
        className="control"
        placeholder="Optional, kept in the audit trail"
      />
    </label>
  );
}

function SavingForm({
  commands,
  done,
  goTo,
  edits,
  forMesos,
  reason,
  children,
  ...frame
}: Props): ReactNode {
  const { id } = useCluster();
  const requireUnchanged = useChangeGuard(id, edits);
  const [values, setValues] = useState<Values>();
  // It does not follow the cluster, so that another's edit shows as a conflict and not in passing.
  const preview = useAnswer(
    values && JSON.stringify({ ...values, reason: undefined }),
    async (signal) => {
      const batch = await commands(values ?? {});
      const path = apiPath(id, "changes", { dryRun: "true", impact: "true" });
      return {
        batch: JSON.stringify(batch),
        ...(await callApi<Preview>(path, "POST", { commands: batch }, signal)),
      };
    },
  );

  const save = async (current: Values): Promise<Saved> => {
    const batch = await commands(current);
    const digest =
      preview.reply?.batch === JSON.stringify(batch) ? preview.reply.digest : undefined;
    try {
      await requireUnchanged();
      const body = { commands: batch, reason: readText(current, "reason"), digest };
      const { effects } = await callApi<Outcome>(apiPath(id, "changes"), "POST", body);
      return { message: `${done} ${describeEffects(effects)}`.trim(), goTo };
    } catch (error) {
      await preview.refresh();
      throw error instanceof FormError && error.code === "stale-preview"
        ? new FormError(STALE)
        : error;
    }
  };
  const pane = (
    <Pane title="Preview" answer={preview}>
      {(reply) => <PreviewSummary preview={reply} />}
    </Pane>
  );
  return (
    <Form {...frame} save={save} onValues={setValues} pane={pane}>
      {children}
      <ReasonField initial={reason} />
      {forMesos && values && <CopyForMesos values={values} commands={commands} />}
    </Form>
  );
}

/** Opened from a draft, it adds its commands to that instead. */
export function CommandForm(props: Props): ReactNode {
  const { title, intro, commands, children } = props;
  if (!useDraft()) return <SavingForm {...props} />;
  return (
    <StepForm
      title={title}
      intro={intro}
      step={async (values) => ({ kind: "commands", commands: await commands(values) })}
    >
      {children}
    </StepForm>
  );
}

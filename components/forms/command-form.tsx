"use client";

/** A form whose fields make one batch of commands. */
import type { ReactNode } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { useCluster } from "../shell/cluster-context";
import { useForm } from "./form";
import { CopyForMesos } from "./mesos-script";
import { PreviewedForm, type Saving } from "./previewed-form";
import { useDraft } from "./sheet-context";
import { StepForm } from "./step-form";
import { type EditedRecord, useChangeGuard } from "./use-change-guard";
import type { Values } from "./values";

interface Props extends Saving {
  commands: (values: Values) => CommandInput[] | Promise<CommandInput[]>;
  edits?: EditedRecord;
  /** Whether Mesos has calls for this edit. */
  forMesos?: boolean;
  reason?: string;
}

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

function ForMesos({ commands }: Pick<Props, "commands">): ReactNode {
  return <CopyForMesos values={useForm().values} commands={commands} />;
}

function SavingForm({ commands, edits, forMesos, reason, children, ...saving }: Props): ReactNode {
  const requireUnchanged = useChangeGuard(useCluster().id, edits);
  return (
    <PreviewedForm
      {...saving}
      route="changes"
      remark="reason"
      bodyOf={async (values) => ({ commands: await commands(values) })}
      beforeSaving={requireUnchanged}
    >
      {children}
      <ReasonField initial={reason} />
      {forMesos && <ForMesos commands={commands} />}
    </PreviewedForm>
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

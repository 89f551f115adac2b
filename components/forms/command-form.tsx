"use client";

/** A form whose fields make one batch of commands. */
import type { ReactNode } from "react";
import type { CommandInput } from "@/lib/model/commands";
import type { Mirror } from "@/lib/model/records";
import { useCluster } from "../shell/cluster-context";
import { useForm } from "./form";
import { CopyForPlatform } from "./platform-script";
import { PreviewedForm, type Saving } from "./previewed-form";
import { ReasonField } from "./shared-fields";
import { useDraft } from "./sheet-context";
import { StepForm } from "./step-form";
import { type EditedRecord, useChangeGuard } from "./use-change-guard";
import type { Values } from "./values";

interface Props extends Saving {
  commands: (values: Values) => CommandInput[] | Promise<CommandInput[]>;
  edits?: EditedRecord;
  /** The platforms that can be given this edit. */
  copyFor?: readonly Mirror["platform"][];
  reason?: string;
}

function ForPlatform({ commands }: Pick<Props, "commands">): ReactNode {
  return <CopyForPlatform values={useForm().values} commands={commands} />;
}

function SavingForm({ commands, edits, copyFor, reason, children, ...saving }: Props): ReactNode {
  const { id, mirror } = useCluster();
  const requireUnchanged = useChangeGuard(id, edits);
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
      {copyFor?.includes(mirror?.platform ?? "mesos") && <ForPlatform commands={commands} />}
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

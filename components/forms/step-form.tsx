"use client";

import type { ReactNode } from "react";
import type { DraftRecord, StepInput } from "@/lib/model/drafts";
import { apiPath } from "@/lib/model/paths";
import { useCluster } from "../shell/cluster-context";
import { callApi, FormError } from "./api";
import { Form, type Frame } from "./form";
import { useDraft } from "./sheet-context";
import type { Values } from "./values";

export function saveSteps(
  cluster: string,
  { id, name, version }: Omit<DraftRecord, "updatedAt">,
  steps: readonly StepInput[],
): Promise<unknown> {
  return callApi(apiPath(cluster, ["drafts", id]), "PUT", { name, version, steps });
}

/** A form that adds one step to the end of the draft that it was opened from. */
export function StepForm({
  step,
  ...frame
}: Omit<Frame, "submitLabel"> & {
  step: (values: Values) => StepInput | Promise<StepInput>;
}): ReactNode {
  const { id } = useCluster();
  const opened = useDraft();
  const save = async (values: Values): Promise<{ message: string }> => {
    const added = await step(values);
    // Read again, so that a step that someone else has added meanwhile stays.
    const draft = await callApi<DraftRecord>(apiPath(id, ["drafts", opened?.id ?? ""]));
    await saveSteps(id, draft, [...draft.steps, added]).catch((error: FormError) => {
      throw new FormError(
        error.message,
        error.field?.replace(/^steps\.\d+\.(commands\.\d+\.)?/, ""),
        error.code,
      );
    });
    return { message: "Added to the draft." };
  };
  return <Form {...frame} submitLabel="Add to draft" save={save} />;
}

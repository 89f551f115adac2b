"use client";

/** A form that previews its edit as it is typed, and saves nothing but the preview in view. */
import { type ReactNode, useState } from "react";
import { apiPath } from "@/lib/model/paths";
import type { Preview } from "@/lib/views/api/impact-schema";
import { PreviewSummary } from "../preview/summary";
import { useCluster } from "../shell/cluster-context";
import { asFormError, callApi, describeEffects, FormError } from "./api";
import { Form, type Frame, type Saved, UNCONFIRMED } from "./form";
import { Pane } from "./pane";
import { useAnswer } from "./use-answer";
import { readText, type Values } from "./values";

export interface Saving extends Frame {
  /** What to say once it is saved, before its effects on tasks. */
  done: string;
  goTo?: string;
  onSaved?: () => void;
}

interface Props extends Saving {
  /** Below the cluster. It takes `dryRun`, `impact` and a `digest`. */
  route: string | readonly string[];
  bodyOf: (values: Values) => object | Promise<object>;
  /** The one field that is saved with it and has no bearing on the preview. */
  remark: "reason" | "note";
  beforeSaving?: () => Promise<void>;
}

const STALE =
  "Someone else's edit has changed what this would do, so nothing was saved. The preview below is new: save again to confirm it.";

/** For a save that came before its preview, given what the preview then said against it. */
function notSaved(refusal: FormError | undefined): FormError {
  if (refusal?.code === "unreachable")
    return new FormError("The server did not answer, so nothing was saved.");
  return (
    refusal ??
    new FormError("Not saved yet. Check the preview, then confirm.", undefined, UNCONFIRMED)
  );
}

export function PreviewedForm({
  route,
  bodyOf,
  remark,
  beforeSaving,
  done,
  goTo,
  onSaved,
  ...frame
}: Props): ReactNode {
  const { id } = useCluster();
  const [values, setValues] = useState<Values>();
  // It does not follow the cluster, so that another's edit shows as a conflict and not in passing.
  const preview = useAnswer(
    values && JSON.stringify({ ...values, [remark]: undefined }),
    async (signal) => {
      const body = await bodyOf(values ?? {});
      const path = apiPath(id, route, { dryRun: "true", impact: "true" });
      return {
        body: JSON.stringify(body),
        ...(await callApi<Preview>(path, "POST", body, signal)),
      };
    },
  );
  const save = async (current: Values): Promise<Saved> => {
    const body = await bodyOf(current);
    const shown = preview.reply;
    if (shown?.body !== JSON.stringify(body)) throw notSaved(await preview.refresh());
    try {
      await beforeSaving?.();
      const { effects } = await callApi<Preview>(apiPath(id, route), "POST", {
        ...body,
        [remark]: readText(current, remark),
        digest: shown.digest,
      });
      onSaved?.();
      return { message: `${done} ${describeEffects(effects)}`.trim(), goTo };
    } catch (error) {
      await preview.refresh();
      throw asFormError(error).code === "stale-preview" ? new FormError(STALE) : error;
    }
  };
  const pane = (
    <Pane title="Preview" answer={preview}>
      {(reply) => <PreviewSummary preview={reply} />}
    </Pane>
  );
  return <Form {...frame} save={save} onValues={setValues} pane={pane} foreseen={preview.error} />;
}

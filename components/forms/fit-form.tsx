"use client";

import { type ReactNode, useState } from "react";
import { apiPath } from "@/lib/model/paths";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import type { Fit } from "@/lib/views/api/fit";
import { useCluster } from "../shell/cluster-context";
import { AmountFields, UNITS_HINT } from "./amount-fields";
import { callApi, FormError } from "./api";
import { LinesField, Pair, SelectField, TextField } from "./fields";
import { Form } from "./form";
import { Pane } from "./pane";
import { RoleField } from "./shared-fields";
import { useAnswer } from "./use-answer";
import { readAmounts, readNumber, readText, type Values } from "./values";

function questionOf(values: Values, workload: string | undefined): object {
  if (values.about === "manifest") {
    if (!values.manifest?.trim()) throw new FormError("Paste a manifest.");
    return {
      manifest: values.manifest,
      count: readNumber(values, "replicas"),
      role: readText(values, "role"),
    };
  }
  const [count, requests] = [readNumber(values, "count"), readAmounts(values, "requests")];
  if (count === undefined) throw new FormError("Give a count.");
  if (workload === undefined && !requests) throw new FormError("Give the size of one task.");
  return {
    workload,
    count,
    requests,
    role: readText(values, "role"),
    constraint: readText(values, "constraint"),
  };
}

interface Props {
  workload?: string;
  role?: string;
  count?: number;
}

export function FitForm({ workload, role, count = 10 }: Props): ReactNode {
  const { id, revision, mirror } = useCluster();
  const [values, setValues] = useState<Values>();
  const answer = useAnswer(values && JSON.stringify([values, revision]), async (signal) =>
    callApi<Fit>(apiPath(id, "fit"), "POST", questionOf(values ?? {}, workload), signal),
  );
  const ofManifest = values?.about === "manifest";
  const pane = (
    <Pane title="Answer" answer={answer}>
      {({ message, next, warnings }) => (
        <>
          <p role="status" className="text-base font-medium">
            {message}
          </p>
          {warnings?.map((warning) => (
            <p key={warning} className="text-warning">
              {warning}
            </p>
          ))}
          {next?.reasons.map((reason) => (
            <p key={reason.message}>
              <span className="text-muted">The next:</span> {reason.message}
            </p>
          ))}
        </>
      )}
    </Pane>
  );
  return (
    <Form
      title={workload ? `Will more of ${workload} fit?` : "Will it fit?"}
      intro={`The engine places them on a copy of the cluster, so nothing changes. ${workload || ofManifest ? "" : UNITS_HINT}`}
      submitLabel="Done"
      onValues={setValues}
      pane={pane}
    >
      {!workload && mirror?.platform === "kubernetes" && (
        <SelectField
          name="about"
          label="Ask about"
          options={{ size: "A size", manifest: "A Deployment, StatefulSet or Job" }}
        />
      )}
      <Pair>
        <TextField
          key={String(ofManifest)}
          name={ofManifest ? "replicas" : "count"}
          label={workload ? "How many more" : "How many"}
          inputMode="numeric"
          defaultValue={ofManifest ? undefined : count}
          placeholder={ofManifest ? "As it says" : undefined}
        />
        <RoleField defaultValue={role} placeholder={ofManifest ? "Its namespace" : DEFAULT_ROLE} />
      </Pair>
      {ofManifest && (
        <LinesField
          name="manifest"
          label="Manifest"
          rows={18}
          wrap="off"
          className="control h-auto py-1.5 font-mono text-xs"
          hint="YAML or JSON. It is not stored."
        />
      )}
      {!workload && !ofManifest && (
        <>
          <AmountFields columns={[{ prefix: "requests", noun: "request", unset: "none" }]} />
          <TextField
            name="constraint"
            label="Constraint"
            placeholder="Optional, such as zone == a"
          />
        </>
      )}
    </Form>
  );
}

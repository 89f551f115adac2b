"use client";

/** What a node and a node type have in common. */
import type { ReactNode } from "react";
import type { NodeTypeRecord } from "@/lib/model/records";
import { AmountFields } from "./amount-fields";
import { LinesField } from "./fields";
import { amountTexts, labelsText } from "./values";

interface Props {
  of: Omit<NodeTypeRecord, "name"> | undefined;
}

export function NodeSizeFields({ of }: Props): ReactNode {
  return (
    <AmountFields
      columns={[
        {
          prefix: "machine",
          noun: "machine size",
          initial: amountTexts(of?.machine),
          unset: "unknown",
        },
        {
          prefix: "capacity",
          noun: "capacity",
          initial: amountTexts(of?.capacity),
          unset: "derived",
        },
      ]}
    />
  );
}

export function LabelsField({ of }: Props): ReactNode {
  return (
    <LinesField
      name="labels"
      label="Labels"
      defaultValue={labelsText(of?.labels ?? {})}
      hint="One key=value to a line."
    />
  );
}

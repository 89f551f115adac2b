"use client";

/** What the forms about nodes have in common. */
import type { ReactNode } from "react";
import { counted } from "@/lib/model/format";
import type { NodeTypeRecord } from "@/lib/model/records";
import { AmountFields } from "./amount-fields";
import { LinesField } from "./fields";
import { amountTexts, labelsText } from "./values";

/** "general-a1", or "3 nodes". */
export function describeNodes(nodes: readonly string[]): string {
  return nodes.length === 1 ? (nodes[0] ?? "") : counted(nodes.length, "node");
}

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

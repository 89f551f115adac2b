"use client";

import type { ReactNode } from "react";
import { counted } from "@/lib/model/format";
import type { NodeTypeRecord } from "@/lib/model/records";
import { useCluster } from "../shell/cluster-context";
import { UNITS_HINT } from "./amount-fields";
import { FormError } from "./api";
import { CommandForm } from "./command-form";
import { TextField } from "./fields";
import { LabelsField, NodeSizeFields } from "./node-fields";
import { readAmounts, readEditedLabels, requireText } from "./values";

export function NodeTypeForm({
  type,
  nodes = 0,
}: {
  type?: NodeTypeRecord;
  nodes?: number;
}): ReactNode {
  const { nodeTypes } = useCluster();
  const reach = type
    ? `What you change here changes on its ${counted(nodes, "node")}.`
    : "Nodes of this type take the amounts and labels that they do not give themselves.";
  return (
    <CommandForm
      title={type ? `Edit the node type ${type.name}` : "Add a node type"}
      intro={`${reach} ${UNITS_HINT}`}
      submitLabel={type ? "Save node type" : "Add node type"}
      done="Node type saved."
      edits={type && { fields: ["nodeTypes"] }}
      commands={(values) => {
        const name = type?.name ?? requireText(values, "name", "the type a name");
        if (!type && nodeTypes.includes(name)) {
          throw new FormError(`There is already a node type "${name}".`, "name");
        }
        return [
          {
            type: "putNodeType",
            name,
            machine: readAmounts(values, "machine"),
            capacity: readAmounts(values, "capacity"),
            labels: readEditedLabels(values, type?.labels),
          },
        ];
      }}
    >
      {!type && <TextField name="name" label="Name" />}
      <NodeSizeFields of={type} />
      <LabelsField of={type} />
    </CommandForm>
  );
}

export function RemoveNodeTypeForm({ nodeType }: { nodeType: string }): ReactNode {
  return (
    <CommandForm
      title={`Remove the node type ${nodeType}`}
      intro="No node is of this type."
      submitLabel="Remove node type"
      destructive
      done={`Removed ${nodeType}.`}
      commands={() => [{ type: "removeNodeType", nodeType }]}
    />
  );
}

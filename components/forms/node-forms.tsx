"use client";

import type { ReactNode } from "react";
import type { InputOf } from "@/lib/model/commands";
import { counted, formatPercent } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { DEFAULT_NODE_PORTS, formatPorts } from "@/lib/model/ports";
import { type NodeRecord, type NodeState, OPERATING_SYSTEMS } from "@/lib/model/records";
import { withOwnLabels } from "@/lib/model/restate";
import { formatTaints, parseTaints } from "@/lib/model/taints";
import { useCluster } from "../shell/cluster-context";
import { AgentResourcesField, readAgentResources } from "./agent-resources";
import { UNITS_HINT } from "./amount-fields";
import { FormError } from "./api";
import { CommandForm } from "./command-form";
import { ChoiceField, LinesField, More, Pair, SelectField, TextField } from "./fields";
import { nodeTypesOf, requireNewName } from "./lookups";
import { describeNodes, LabelsField, NodeSizeFields } from "./node-fields";
import {
  readAmounts,
  readChoice,
  readEditedLabels,
  readList,
  readLabels,
  readLines,
  readPorts,
  readText,
  requireText,
} from "./values";

/** An input called `nodeType` would hide the form element's own, by which the DOM is walked. */
const TYPE_FIELD = "typeName";

const SYSTEMS = { "": "Not stated", linux: "Linux", windows: "Windows" };

export function NodeForm({ node }: { node?: NodeRecord }): ReactNode {
  const { id, settings, nodeTypes } = useCluster();
  return (
    <CommandForm
      title={node ? `Edit ${node.name}` : "Add a node"}
      intro={`Give the machine's size, of which work may use ${formatPercent(settings.cpuPercentage)} of the CPU and ${formatPercent(settings.memoryPercentage)} of the memory, or give the capacity itself. ${UNITS_HINT}`}
      submitLabel={node ? "Save node" : "Add node"}
      done={node ? "Node saved." : "Node added."}
      edits={
        node && {
          list: "nodes",
          filter: { node: node.name },
          fields: [
            "machine",
            "capacity",
            "ports",
            "labels",
            "faultDomain",
            "upgradeDomain",
            "agentId",
            "nodeType",
            "os",
            "taints",
          ],
        }
      }
      commands={async (values) => {
        const name = node?.name ?? requireText(values, "name", "the node a name");
        const [machine, capacity] = [
          readAmounts(values, "machine"),
          readAmounts(values, "capacity"),
        ];
        const nodeType = readText(values, TYPE_FIELD);
        const agent = readAgentResources(values, name);
        if (agent && (capacity ?? machine))
          throw new FormError("Give these, or a size above, but not both.", "agentResources");
        if (!node && !machine && !capacity && !agent && !nodeTypes.includes(nodeType ?? ""))
          throw new FormError("Give a machine size, a capacity or a node type.", "machine");
        if (!node) await requireNewName(id, "node", name);
        const put: InputOf<"putNode"> = {
          type: "putNode",
          name,
          machine,
          capacity: agent?.capacity ?? capacity,
          ports: agent?.ports ?? readPorts(values),
          labels: readEditedLabels(values, node?.labels),
          taints: readList(values, "taints", parseTaints),
          nodeType,
          os: readChoice(values, "os", OPERATING_SYSTEMS),
          faultDomain: readText(values, "faultDomain"),
          upgradeDomain: readText(values, "upgradeDomain"),
          agentId: readText(values, "agentId"),
        };
        // The field shows all of a node's labels, so one that is not there is not wanted.
        const keepsType = nodeType !== undefined && nodeType === node?.nodeType;
        const types = keepsType ? await nodeTypesOf(id) : [];
        return [...withOwnLabels(put, types), ...(agent?.reservations ?? [])];
      }}
    >
      {!node && <TextField name="name" label="Name" />}
      <NodeSizeFields of={node} />
      {!node && <AgentResourcesField />}
      <Pair>
        <TextField name="faultDomain" label="Fault domain" defaultValue={node?.faultDomain} />
        <TextField name="upgradeDomain" label="Upgrade domain" defaultValue={node?.upgradeDomain} />
      </Pair>
      <LabelsField of={node} />
      <TextField
        name="taints"
        label="Taints"
        defaultValue={formatTaints(node?.taints)}
        placeholder="dedicated=ml:NoSchedule"
        hint="Only work that tolerates them starts here."
      />
      <Pair>
        <TextField
          name={TYPE_FIELD}
          label="Node type"
          defaultValue={node?.nodeType}
          suggestions={nodeTypes}
          hint="It supplies sizes left empty. A node that joins it gets its labels."
        />
        <SelectField name="os" label="Operating system" defaultValue={node?.os} options={SYSTEMS} />
      </Pair>
      <More label="Ports and agent id">
        <TextField
          name="ports"
          label="Ports"
          defaultValue={formatPorts(node?.ports ?? DEFAULT_NODE_PORTS)}
        />
        <TextField
          name="agentId"
          label="Agent id"
          defaultValue={node?.agentId}
          placeholder="The node's name"
        />
      </More>
    </CommandForm>
  );
}

const STATES = [
  { value: "active", label: "Active", hint: "Takes new tasks." },
  { value: "cordoned", label: "Cordoned", hint: "Keeps its tasks, and takes no more." },
  { value: "drained", label: "Drained", hint: "Sends its tasks back to be placed elsewhere." },
  { value: "down", label: "Down", hint: "As drained, for a machine that has failed." },
];

export function NodeStateForm({
  nodes,
  state,
}: {
  nodes: readonly string[];
  state: NodeState;
}): ReactNode {
  return (
    <CommandForm
      title={`Change the state of ${describeNodes(nodes)}`}
      submitLabel="Change state"
      done={`Changed ${describeNodes(nodes)}.`}
      commands={(values) =>
        nodes.map((node) => ({ type: "setNodeState", node, state: values.state as NodeState }))
      }
    >
      <ChoiceField name="state" label="State" defaultValue={state} options={STATES} />
    </CommandForm>
  );
}

export function NodeLabelsForm({ nodes }: { nodes: readonly string[] }): ReactNode {
  return (
    <CommandForm
      title={`Label ${describeNodes(nodes)}`}
      intro="Labels that you do not name here stay as they are."
      submitLabel="Save labels"
      done={`Labelled ${describeNodes(nodes)}.`}
      commands={(values) => {
        const [set, remove] = [readLabels(values, "set"), readLines(values, "remove")];
        if (!values.set && !values.remove)
          throw new FormError("Name a label to set or to remove.", "set");
        return nodes.map((node) => ({ type: "labelNode", node, set, remove }));
      }}
    >
      <LinesField name="set" label="Labels to set" hint="One key=value to a line." />
      <LinesField name="remove" label="Labels to remove" hint="One key to a line." />
    </CommandForm>
  );
}

interface RemoveNodeProps {
  node: string;
  tasks: number;
  reservations: number;
}

export function RemoveNodeForm({ node, tasks, reservations }: RemoveNodeProps): ReactNode {
  return (
    <CommandForm
      title={`Remove ${node}`}
      intro={`This sends ${counted(tasks, "task")} back to be placed, and drops ${counted(reservations, "reservation")}.`}
      submitLabel="Remove node"
      destructive
      done={`Removed ${node}.`}
      goTo={clusterPath(useCluster().id, ["nodes"])}
      commands={() => [{ type: "removeNode", node }]}
    />
  );
}

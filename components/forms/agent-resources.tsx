"use client";

/** A node's size as a Mesos agent's `--resources` flag gives it. */
import type { ReactNode } from "react";
import { parseAgentResources } from "@/lib/model/agent-resources";
import { publicAmounts, type PublicAmounts } from "@/lib/model/amounts";
import type { CommandInput } from "@/lib/model/commands";
import { describeHolding, holdsNothing } from "@/lib/model/holdings";
import type { PortRange } from "@/lib/model/ports";
import { FormError } from "./api";
import { TextField } from "./fields";
import { useForm } from "./form";
import type { Values } from "./values";

const FIELD = "agentResources";

interface AgentNode {
  readonly capacity: PublicAmounts;
  readonly ports: PortRange[] | undefined;
  readonly reservations: CommandInput[];
}

export function readAgentResources(values: Values, node: string): AgentNode | undefined {
  const text = values[FIELD];
  if (!text) return undefined;
  const read = parseAgentResources(text);
  if (!read.ok) throw new FormError(`${read.problem}.`, FIELD);
  const { total, reserved } = read.value;
  return {
    capacity: publicAmounts(total.resources),
    ports: total.ports.length > 0 ? [...total.ports] : undefined,
    reservations: [...reserved]
      .filter(([, holding]) => !holdsNothing(holding))
      .map(([role, { resources, ports }]) => ({
        ...{ type: "reserve", kind: "static", node, role },
        resources: publicAmounts(resources),
        ports: [...ports],
      })),
  };
}

function describe(text: string | undefined): string {
  const read = text ? parseAgentResources(text) : undefined;
  if (!read?.ok) return "An amount with a role in brackets becomes a static reservation.";
  const { total, reserved } = read.value;
  const parts = [...reserved].map(
    ([role, holding]) => ` Reserved for ${role}: ${describeHolding(holding)}.`,
  );
  return `In all: ${describeHolding(total) || "nothing"}.${parts.join("")}`;
}

export function AgentResourcesField(): ReactNode {
  return (
    <TextField
      name={FIELD}
      label="Or a Mesos agent's --resources"
      placeholder="cpus(kafka):4;mem:8192;ports:[31000-32000]"
      hint={describe(useForm().values[FIELD])}
    />
  );
}

"use client";

import type { ReactNode } from "react";
import { type Amounts, amountOf, resourcesIn } from "@/lib/model/amounts";
import { counted, formatAmount, formatPublic } from "@/lib/model/format";
import { apiPath } from "@/lib/model/paths";
import { formatPorts, parsePorts } from "@/lib/model/ports";
import type { ReservationRecord } from "@/lib/model/records";
import type { NodeItem } from "@/lib/views/api/schemas";
import type { Page } from "@/lib/views/select";
import { useCluster } from "../shell/cluster-context";
import { AmountFields, UNITS_HINT } from "./amount-fields";
import { FormError } from "./api";
import { CommandForm } from "./command-form";
import { CheckField, ChoiceField, Pair, TextField } from "./fields";
import { useForm } from "./form";
import { useLookup, useNode } from "./lookups";
import { describeNodes } from "./node-fields";
import { ExpiryField, RoleField } from "./shared-fields";
import { amountTexts, readAmounts, readExpiry, readPorts, readText, requireText } from "./values";

const NODES_SUGGESTED = 100;
const NODES_OFFERED = 5;

/** Offers the nodes that have room for what has been typed so far, the roomiest first. */
function NodeField(): ReactNode {
  const { id } = useCluster();
  const { values } = useForm();
  const ports = parsePorts(values.ports ?? "");
  const fits = JSON.stringify({
    resources: readAmounts(values, "resources") ?? {},
    ports: ports.ok ? ports.value : [],
  });
  const page = useLookup<Page<NodeItem>>(
    apiPath(id, "nodes", { fits, sort: "-free.cpu", limit: NODES_SUGGESTED }),
  );
  const names = page?.items.map(({ name }) => name) ?? [];
  const roomiest = names.slice(0, NODES_OFFERED).join(", ");
  const where = `${page?.next ? "more than " : ""}${counted(names.length, "node")}`;
  const hint = !page
    ? "Choose from the nodes where it fits."
    : names.length === 0
      ? "No active node has room for this."
      : `It fits on ${where}${names.length > NODES_OFFERED ? ", such as" : ":"} ${roomiest}.`;
  return <TextField name="node" label="Node" suggestions={names} hint={hint} />;
}

/** With `own`, the reservation's present amounts count as room too. */
function WhatFields({
  node: name,
  own,
}: {
  node: string | undefined;
  own?: ReservationRecord;
}): ReactNode {
  const node = useNode(name);
  const hintFor = (resource: string): string | undefined => {
    if (node?.state !== "active") return undefined;
    const free = node.resources[resource] ? node.resources[resource].free : 0;
    return `${node.name} has ${formatPublic(resource, free)}${own ? " more" : ""} free.`;
  };
  return (
    <>
      <AmountFields
        hintFor={hintFor}
        columns={[
          {
            prefix: "resources",
            noun: "to reserve",
            initial: amountTexts(own?.resources),
            unset: "none",
          },
        ]}
      />
      <TextField
        name="ports"
        label="Ports"
        defaultValue={formatPorts(own?.ports ?? [])}
        placeholder="8112-8114"
      />
    </>
  );
}

function OwnerFields({ record }: { record?: ReservationRecord }): ReactNode {
  return (
    <Pair>
      <TextField
        name="principal"
        label="Owner"
        defaultValue={record?.principal}
        placeholder="Optional"
      />
      <TextField name="note" label="Note" defaultValue={record?.note} placeholder="Optional" />
    </Pair>
  );
}

const EXPIRY_HINT = "Optional. It then lapses by itself, and its tasks keep running.";

function ReserveFields({ nodes }: { nodes?: readonly string[] }): ReactNode {
  const { values } = useForm();
  return (
    <>
      <RoleField />
      <WhatFields node={nodes ? (nodes.length === 1 ? nodes[0] : undefined) : values.node} />
      {!nodes && <NodeField />}
      <ExpiryField hint={EXPIRY_HINT} disabled={"static" in values} />
      <OwnerFields />
      <CheckField
        name="static"
        label="Static"
        hint="It never expires, and changes only while its node is drained."
      />
    </>
  );
}

export function ReserveForm({ nodes }: { nodes?: readonly string[] }): ReactNode {
  const each = nodes && nodes.length > 1 ? " Each node gets these amounts." : "";
  return (
    <CommandForm
      copyFor={["mesos"]}
      title={nodes ? `Reserve on ${describeNodes(nodes)}` : "New reservation"}
      intro={`Sets free room aside for a role and the roles below it.${each} ${UNITS_HINT}`}
      submitLabel="Reserve"
      done="Reserved."
      commands={(values) => {
        const role = requireText(values, "role", "a role");
        return (nodes ?? [requireText(values, "node", "a node")]).map((node) => ({
          type: "reserve",
          node,
          role,
          resources: readAmounts(values, "resources") ?? {},
          ports: readPorts(values),
          kind: "static" in values ? "static" : "dynamic",
          expiresAt: readExpiry(values),
          principal: readText(values, "principal"),
          note: readText(values, "note"),
        }));
      }}
    >
      <ReserveFields nodes={nodes} />
    </CommandForm>
  );
}

export function EditReservationForm({ record }: { record: ReservationRecord }): ReactNode {
  const isStatic = record.kind === "static";
  return (
    <CommandForm
      copyFor={["mesos"]}
      title={`Edit ${record.id} on ${record.node}`}
      intro={isStatic ? "A static reservation changes only while its node is drained." : UNITS_HINT}
      submitLabel="Save reservation"
      done="Reservation saved."
      edits={{
        list: "reservations",
        filter: { id: record.id },
        fields: ["role", "resources", "ports", "expiresAt", "principal", "note"],
      }}
      commands={(values) => [
        {
          type: "updateReservation",
          id: record.id,
          role: requireText(values, "role", "a role"),
          resources: readAmounts(values, "resources") ?? {},
          ports: readPorts(values),
          expiresAt: readExpiry(values, record.expiresAt) ?? null,
          principal: readText(values, "principal") ?? null,
          note: readText(values, "note") ?? null,
        },
      ]}
    >
      <RoleField defaultValue={record.role} />
      <WhatFields node={record.node} own={record} />
      {!isStatic && <ExpiryField initial={record.expiresAt} hint={EXPIRY_HINT} />}
      <OwnerFields record={record} />
    </CommandForm>
  );
}

interface ReleaseProps {
  record: ReservationRecord;
  used: Amounts;
}

function ReleaseFields({ record, used }: ReleaseProps): ReactNode {
  const idle = (resource: string): number =>
    amountOf(record.resources, resource) - amountOf(used, resource);
  return (
    <>
      <ChoiceField
        name="extent"
        label="Release"
        defaultValue="all"
        options={[
          { value: "all", label: "All of it" },
          { value: "part", label: "Part of it" },
        ]}
      />
      {useForm().values.extent === "part" && (
        <>
          <AmountFields
            only={resourcesIn(record.resources)}
            hintFor={(resource) => `${formatAmount(resource, idle(resource))} idle.`}
            columns={[{ prefix: "resources", noun: "to release", unset: "none" }]}
          />
          {record.ports.length > 0 && (
            <TextField name="ports" label="Ports" hint={`It holds ${formatPorts(record.ports)}.`} />
          )}
        </>
      )}
    </>
  );
}

export function ReleaseForm({ record, used }: ReleaseProps): ReactNode {
  return (
    <CommandForm
      copyFor={["mesos"]}
      title={`Release ${record.id} on ${record.node}`}
      intro={`Opens what is set aside for ${record.role} to every role. What tasks are using cannot be released.`}
      submitLabel="Release"
      destructive
      done="Released."
      commands={(values) => {
        if (values.extent === "all") return [{ type: "unreserve", id: record.id }];
        const resources = readAmounts(values, "resources");
        if (!resources && !values.ports)
          throw new FormError("Give something to release.", "resources");
        return [{ type: "unreserve", id: record.id, resources, ports: readPorts(values) }];
      }}
    >
      <ReleaseFields record={record} used={used} />
    </CommandForm>
  );
}

"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { formatAmount } from "@/lib/model/format";
import { formatPorts } from "@/lib/model/ports";
import type { Container, WorkloadRecord } from "@/lib/model/records";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { useCluster } from "../shell/cluster-context";
import { Button } from "../ui/button";
import { AmountFields, UNITS_HINT } from "./amount-fields";
import { More, Pair, RoleField, TextField } from "./fields";
import { CommandForm, useForm } from "./form";
import { formatPublic, requireNewName, useLineage } from "./lookups";
import { ReplicaFields } from "./task-forms";
import {
  amountTexts,
  readAmounts,
  readNumber,
  readPorts,
  readReplicas,
  readText,
  requireText,
  type Values,
} from "./values";

function SizeFields({ workload }: { workload?: WorkloadRecord }): ReactNode {
  const { resources } = useCluster();
  const lineage = useLineage(useForm().values.role || DEFAULT_ROLE);
  const hintFor = (resource: string): string => {
    const free = formatAmount(resource, resources.find(({ name }) => name === resource)?.free ?? 0);
    const quotas = lineage.flatMap(({ path, limit, consumed }) => {
      const most = limit[resource];
      if (most === undefined) return [];
      return [
        `; ${path} has ${formatPublic(resource, Math.max(0, most - (consumed[resource] ?? 0)))} left`,
      ];
    });
    return `The nodes have ${free} free${quotas.join("")}.`;
  };
  return (
    <AmountFields
      hintFor={hintFor}
      columns={[
        {
          prefix: "requests",
          noun: "request",
          initial: amountTexts(workload?.requests),
          unset: "none",
        },
        {
          prefix: "limits",
          noun: "limit",
          initial: amountTexts(workload?.limits),
          unset: "= request",
        },
      ]}
    />
  );
}

function ContainerFields({ initial }: { initial: readonly Container[] }): ReactNode {
  const [rows, setRows] = useState<{ key: number; container?: Container }[]>(() =>
    initial.map((container, key) => ({ key, container })),
  );
  return (
    <>
      {rows.map(({ key, container }, at) => (
        <fieldset
          key={key}
          className="flex min-w-0 flex-col gap-3 rounded-lg border px-4 pt-2 pb-3"
        >
          <legend className="px-1 text-xs text-muted">Container {at + 1}</legend>
          <Pair>
            <TextField name={`containers.${at}.name`} label="Name" defaultValue={container?.name} />
            <TextField
              name={`containers.${at}.cpuShares`}
              label="CPU shares"
              defaultValue={container?.cpuShares}
              placeholder="equal"
            />
          </Pair>
          <AmountFields
            owner={`Container ${at + 1}`}
            columns={[
              {
                prefix: `containers.${at}.requests`,
                noun: "request",
                initial: amountTexts(container?.requests),
                unset: "none",
              },
              {
                prefix: `containers.${at}.limits`,
                noun: "limit",
                initial: amountTexts(container?.limits),
                unset: "= request",
              },
            ]}
          />
          <Button
            variant="quiet"
            className="-mt-10 self-end"
            onClick={() => setRows(rows.toSpliced(at, 1))}
          >
            Remove<span className="sr-only"> container {at + 1}</span>
          </Button>
        </fieldset>
      ))}
      <Button
        className="self-start"
        onClick={() => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1 }])}
      >
        <Plus /> Add a container
      </Button>
    </>
  );
}

function commandFrom(values: Values, name: string): CommandInput {
  const containers = Object.keys(values).flatMap(
    (field) => /^(containers\.\d+)\.name$/.exec(field)?.[1] ?? [],
  );
  return {
    type: "putWorkload",
    name,
    role: readText(values, "role"),
    replicas: readReplicas(values),
    requests: readAmounts(values, "requests"),
    limits: readAmounts(values, "limits"),
    ports: readPorts(values),
    process: readText(values, "process"),
    acceptedRoles: readText(values, "acceptedRoles")?.split(/,?\s+/),
    containers: containers.map((prefix) => ({
      name: requireText(values, `${prefix}.name`, "the container a name"),
      cpuShares: readNumber(values, `${prefix}.cpuShares`),
      requests: readAmounts(values, `${prefix}.requests`),
      limits: readAmounts(values, `${prefix}.limits`),
    })),
  };
}

export function WorkloadForm({ workload }: { workload?: WorkloadRecord }): ReactNode {
  const { id } = useCluster();
  const restarts = workload
    ? " Changing its requests, role or ports sends its tasks back to be placed."
    : "";
  return (
    <CommandForm
      title={workload ? `Edit ${workload.name}` : "Add a workload"}
      intro={`A request is what placement counts for each task; a limit, or "unlimited", is what its runtime enforces. ${UNITS_HINT}${restarts}`}
      submitLabel={workload ? "Save workload" : "Add workload"}
      done={workload ? "Workload saved." : "Workload added."}
      edits={
        workload && {
          list: "workloads",
          filter: { workload: workload.name },
          fields: ["role", "replicas", "written", "ports", "process", "acceptedRoles"],
        }
      }
      commands={async (values) => {
        const name = workload?.name ?? requireText(values, "name", "the workload a name");
        if (!workload) await requireNewName(id, "workload", name);
        return [commandFrom(values, name)];
      }}
    >
      {!workload && <TextField name="name" label="Name" />}
      <Pair>
        <RoleField defaultValue={workload?.role} placeholder={DEFAULT_ROLE} />
        <ReplicaFields initial={workload?.replicas ?? 1} />
      </Pair>
      <SizeFields workload={workload} />
      <More label="Containers" open={Boolean(workload?.containers.length)}>
        <ContainerFields initial={workload?.containers ?? []} />
      </More>
      <More label="Ports, pools and process">
        <TextField
          name="ports"
          label="Ports"
          defaultValue={formatPorts(workload?.ports ?? [])}
          placeholder="8112-8114"
          hint="Each task holds these on its node."
        />
        <TextField
          name="acceptedRoles"
          label="Pools it may use"
          defaultValue={workload?.acceptedRoles?.join(" ")}
          placeholder="All"
          hint="With spaces between: * for unreserved room, a role for its reservations."
        />
        <TextField
          name="process"
          label="Shared process"
          defaultValue={workload?.process}
          hint="Tasks that name one process are charged its CPU and memory once per node."
        />
      </More>
    </CommandForm>
  );
}

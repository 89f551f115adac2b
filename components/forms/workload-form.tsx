"use client";

import type { ReactNode } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { formatAmount, formatPublic } from "@/lib/model/format";
import { formatPorts } from "@/lib/model/ports";
import type { WorkloadRecord } from "@/lib/model/records";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { useCluster } from "../shell/cluster-context";
import { AmountFields, UNITS_HINT } from "./amount-fields";
import { CommandForm } from "./command-form";
import { ContainerFields, readContainers } from "./container-fields";
import { More, Pair, TextField } from "./fields";
import { useForm } from "./form";
import { requireNewName, useLineage } from "./lookups";
import { EligibilityFields, readPlacement, ReplicaSetFields } from "./placement-fields";
import { RoleField } from "./shared-fields";
import { ReplicaFields } from "./task-forms";
import {
  amountTexts,
  readAmounts,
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

function commandFrom(values: Values, name: string, upgrading?: boolean): CommandInput {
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
    containers: readContainers(values),
    ...readPlacement(values),
    upgrading,
    scheduler: readText(values, "scheduler"),
    hostsScheduler: readText(values, "hostsScheduler"),
  };
}

export function WorkloadForm({ workload }: { workload?: WorkloadRecord }): ReactNode {
  const { id } = useCluster();
  const restarts = workload
    ? " Changing its requests, role, ports or placement rules sends its tasks back to be placed."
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
          fields: [
            "role",
            "replicas",
            "written",
            "ports",
            "process",
            "acceptedRoles",
            "constraint",
            "tolerations",
            "apart",
            "partitions",
            "primaryRequests",
            "upgrading",
            "spread",
            "scheduler",
            "hostsScheduler",
          ],
        }
      }
      commands={async (values) => {
        const name = workload?.name ?? requireText(values, "name", "the workload a name");
        if (!workload) await requireNewName(id, "workload", name);
        return [commandFrom(values, name, workload?.upgrading)];
      }}
    >
      {!workload && <TextField name="name" label="Name" />}
      <Pair>
        <RoleField defaultValue={workload?.role} placeholder={DEFAULT_ROLE} />
        <ReplicaFields initial={workload?.replicas ?? 1} />
      </Pair>
      <SizeFields workload={workload} />
      <EligibilityFields workload={workload} />
      <More
        label="Partitions and domains"
        open={Boolean(
          workload?.apart ?? workload?.spread ?? workload?.partitions ?? workload?.primaryRequests,
        )}
      >
        <ReplicaSetFields workload={workload} />
      </More>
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
      <More label="Scheduler" open={Boolean(workload?.scheduler ?? workload?.hostsScheduler)}>
        <Pair>
          <TextField
            name="scheduler"
            label="Run by"
            defaultValue={workload?.scheduler}
            placeholder="marathon"
            hint="The scheduler, or framework, that runs it."
          />
          <TextField
            name="hostsScheduler"
            label="Is itself the scheduler"
            defaultValue={workload?.hostsScheduler}
            hint="As a Marathon under the root Marathon is."
          />
        </Pair>
      </More>
    </CommandForm>
  );
}

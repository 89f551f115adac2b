"use client";

import { type ReactNode, useState } from "react";
import { counted } from "@/lib/model/format";
import { API_ROOT, apiPath, clusterPath } from "@/lib/model/paths";
import type { Strategy } from "@/lib/model/settings";
import { useCluster } from "../shell/cluster-context";
import { callApi, FormError } from "./api";
import { CheckField, ChoiceField, Pair, TextField } from "./fields";
import { CommandForm, Form } from "./form";
import { readNumber, readText, requireText, type Values } from "./values";

function StrategyField({ initial }: { initial: Strategy }): ReactNode {
  return (
    <ChoiceField
      name="strategy"
      label="Placement"
      defaultValue={initial}
      options={[
        { value: "spread", label: "Spread", hint: "Each task goes to the least used node." },
        {
          value: "pack",
          label: "Pack",
          hint: "Tasks fill the nodes that suit their shape, keeping the most room usable.",
        },
      ]}
    />
  );
}

export function NewClusterForm(_props: object): ReactNode {
  return (
    <Form
      title="New cluster"
      intro="It starts empty. Import its nodes and work, or add them by hand."
      submitLabel="Create cluster"
      save={async (values) => {
        const id = requireText(values, "id", "the cluster an id");
        const settings = { strategy: values.strategy };
        await callApi(`${API_ROOT}/clusters`, "POST", {
          id,
          name: readText(values, "name"),
          settings,
        });
        return { message: `Created ${id}.`, goTo: clusterPath(id) };
      }}
    >
      <TextField
        name="id"
        label="Id"
        placeholder="prod-eu"
        hint="Part of its address, so it cannot change later."
      />
      <TextField name="name" label="Name" placeholder="Optional" />
      <StrategyField initial="spread" />
    </Form>
  );
}

export function DeleteClusterForm(_props: object): ReactNode {
  const { id, name, counts } = useCluster();
  return (
    <Form
      title={`Delete ${name}`}
      intro={`This deletes ${counted(counts.nodes, "node")}, ${counted(counts.workloads, "workload")}, every quota and reservation, and the audit trail. It cannot be undone.`}
      submitLabel="Delete cluster"
      destructive
      save={async (values) => {
        if (values.confirmation !== id)
          throw new FormError(`Type "${id}" to go on.`, "confirmation");
        await callApi(apiPath(id), "DELETE");
        return { message: `Deleted ${name}.`, goTo: "/" };
      }}
    >
      <TextField name="confirmation" label={`Type ${id} to confirm`} />
    </Form>
  );
}

function readPercentage(values: Values, field: string): number {
  const percent = readNumber(values, field) ?? 0;
  if (percent <= 0 || percent > 100)
    throw new FormError("Give a percentage above 0, up to 100.", field);
  return percent / 100;
}

const SWITCHES = [
  {
    name: "detectCapacity",
    label: "Derive capacity from machine sizes",
    hint: "Otherwise only a manual capacity counts.",
  },
  {
    name: "percentageAppliesToManual",
    label: "Apply the percentages to manual capacity too",
    hint: "As Service Fabric 7 does.",
  },
  {
    name: "quotaCountsPending",
    label: "Count waiting tasks against limits",
    hint: "As Kubernetes does: a limit then refuses new work, and holds back none.",
  },
] as const;

export function SettingsForm(_props: object): ReactNode {
  const [settings] = useState(useCluster().settings);
  const percent = (fraction: number): number => Number((fraction * 100).toFixed(4));
  return (
    <CommandForm
      title="Cluster settings"
      submitLabel="Save settings"
      done="Settings saved."
      edits={{ fields: ["settings"] }}
      commands={(values) => [
        {
          type: "updateSettings",
          settings: {
            strategy: values.strategy as Strategy,
            cpuPercentage: readPercentage(values, "settings.cpuPercentage"),
            memoryPercentage: readPercentage(values, "settings.memoryPercentage"),
            ...Object.fromEntries(SWITCHES.map(({ name }) => [name, name in values])),
            loadMetrics: values["settings.loadMetrics"]?.split(/[\s,]+/).filter(Boolean),
            idleReservationHours: readNumber(values, "settings.idleReservationHours"),
          },
        },
      ]}
    >
      <StrategyField initial={settings.strategy} />
      <Pair>
        <TextField
          name="settings.cpuPercentage"
          label="CPU for work (%)"
          defaultValue={percent(settings.cpuPercentage)}
          hint="Of each machine's cores."
        />
        <TextField
          name="settings.memoryPercentage"
          label="Memory for work (%)"
          defaultValue={percent(settings.memoryPercentage)}
          hint="Of each machine's memory."
        />
      </Pair>
      {SWITCHES.map((option) => (
        <CheckField key={option.name} defaultChecked={settings[option.name]} {...option} />
      ))}
      <TextField
        name="settings.loadMetrics"
        label="Load metrics"
        defaultValue={settings.loadMetrics.join(", ")}
        hint="Custom resources that are unlimited on a node that does not list them."
      />
      <TextField
        name="settings.idleReservationHours"
        label="Report a reservation idle after (hours)"
        defaultValue={settings.idleReservationHours}
      />
    </CommandForm>
  );
}

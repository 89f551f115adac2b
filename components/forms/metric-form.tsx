"use client";

import { type ReactNode, useState } from "react";
import { toPublic } from "@/lib/model/amounts";
import { displayUnit, editableAmount } from "@/lib/model/format";
import { apiPath } from "@/lib/model/paths";
import { parseQuantity } from "@/lib/model/quantity";
import { isBytes, resourceLabel, scaleOf } from "@/lib/model/resources";
import { type MetricSettings, metricOf, NO_CEILING } from "@/lib/model/settings";
import type { ClusterItem } from "@/lib/views/api/schemas";
import { asPercent } from "../settings/catalogue";
import { useCluster } from "../shell/cluster-context";
import { callApi, FormError } from "./api";
import { CommandForm } from "./command-form";
import { CheckField, ChoiceField, Pair, TextField } from "./fields";
import { useForm } from "./form";
import { readFraction, readNumber, type Values, withUnit } from "./values";

const BANDS = [
  { value: "none", label: "Neither", hint: "Nodes fill to their capacity." },
  {
    value: "buffer",
    label: "Buffer",
    hint: "Part of each node is used only when no other room is left.",
  },
  {
    value: "overbooking",
    label: "Overbooking",
    hint: "Nodes take more than their capacity when no other room is left.",
  },
  { value: "unlimited", label: "Overbooking without a ceiling" },
];

function bandOf({ buffer, overbooking }: MetricSettings): string {
  if (buffer > 0) return "buffer";
  if (overbooking === NO_CEILING) return "unlimited";
  return overbooking > 0 ? "overbooking" : "none";
}

function readBand(values: Values): Partial<MetricSettings> {
  switch (values.band) {
    case "buffer":
      return {
        buffer: readFraction(
          values,
          "size",
          (size) => size > 0 && size < 100,
          "above 0 and below 100",
        ),
      };
    case "overbooking":
      return {
        overbooking: readFraction(
          values,
          "size",
          (size) => size > 0 && size <= 10_000,
          "above 0, up to 10,000",
        ),
      };
    default:
      return values.band === "unlimited" ? { overbooking: NO_CEILING } : {};
  }
}

function BandSize({ buffer, overbooking }: MetricSettings): ReactNode {
  const { band } = useForm().values;
  return (
    <TextField
      name="size"
      label="Its size (% of capacity)"
      defaultValue={asPercent(buffer || Math.max(0, overbooking) || 0.2)}
      disabled={band !== "buffer" && band !== "overbooking"}
    />
  );
}

export function MetricForm({ resource }: { resource: string }): ReactNode {
  const { id, settings } = useCluster();
  const [metric] = useState(metricOf(settings, resource));
  const fieldOf = (name: keyof MetricSettings): string => `settings.metrics.${resource}.${name}`;
  const read = (values: Values): Partial<MetricSettings> => {
    const typed = values[fieldOf("activityThreshold")] || "0";
    const activity = parseQuantity(resource, withUnit(resource, typed));
    if (!activity.ok) throw new FormError(`${activity.problem}.`, fieldOf("activityThreshold"));
    return {
      ...readBand(values),
      defragment: "defragment" in values,
      weight: readNumber(values, fieldOf("weight")),
      balancingThreshold: readNumber(values, fieldOf("balancingThreshold")),
      activityThreshold: toPublic(resource, activity.value),
    };
  };
  return (
    <CommandForm
      title={`${resourceLabel(resource)} settings`}
      submitLabel="Save settings"
      done="Settings saved."
      edits={{ fields: ["settings"] }}
      commands={async (values) => {
        const changed = read(values);
        const { metrics } = (await callApi<ClusterItem>(apiPath(id))).settings;
        return [
          { type: "updateSettings", settings: { metrics: { ...metrics, [resource]: changed } } },
        ];
      }}
    >
      <ChoiceField
        name="band"
        label="Buffer or overbooking"
        defaultValue={bandOf(metric)}
        options={BANDS}
      />
      <BandSize {...metric} />
      <Pair>
        <TextField
          name={fieldOf("balancingThreshold")}
          label="Balancing threshold"
          defaultValue={metric.balancingThreshold}
          hint="Rebalancing starts when the most loaded node has more than this times the least."
        />
        <TextField
          name={fieldOf("activityThreshold")}
          label={`Activity threshold${isBytes(resource) ? ` (${displayUnit(resource).name})` : ""}`}
          defaultValue={editableAmount(
            resource,
            Math.round(metric.activityThreshold * scaleOf(resource)),
          )}
          hint="And only once some node's load is above this."
        />
      </Pair>
      <TextField
        name={fieldOf("weight")}
        label="Weight"
        defaultValue={metric.weight}
        hint="Its part in balancing, against the other resources. 0 leaves it out."
      />
      <CheckField
        name="defragment"
        label="Defragment it"
        defaultChecked={metric.defragment}
        hint="Rebalancing packs it onto few nodes, rather than evening it out."
      />
    </CommandForm>
  );
}

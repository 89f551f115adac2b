import type { ReactNode } from "react";
import { formatAmount, formatNumber } from "@/lib/model/format";
import { resourceLabel, scaleOf } from "@/lib/model/resources";
import { metricOf, NO_CEILING, type Settings as Values } from "@/lib/model/settings";
import type { SettingsView } from "@/lib/views/pages/settings";
import { DirectoryLink } from "../access/directory-link";
import { OpenForm } from "../forms/sheet-context";
import type { ViewProps } from "../table/address";
import { type Column, Table } from "../table/table";
import { Card, Page } from "../ui/page";
import { asPercent, ENTRIES, type Section, SECTIONS, type SettingName } from "./catalogue";
import { NodeTypes } from "./node-types";

function Setting({ name, settings }: { name: SettingName; settings: Values }): ReactNode {
  const [entry, value] = [ENTRIES[name], settings[name]];
  const chosen =
    entry.kind === "choice" ? entry.options.find((one) => one.value === value) : undefined;
  const text = {
    switch: () => (value ? "On" : "Off"),
    percentage: () => `${asPercent(Number(value))}%`,
    hours: () => `${formatNumber(Number(value), 2)} ${value === 1 ? "hour" : "hours"}`,
    resources: () => settings.loadMetrics.map(resourceLabel).join(", ") || "None",
    choice: () => chosen?.label,
  }[entry.kind]();
  return (
    <div className="flex items-baseline justify-between gap-6 border-t px-4 py-2.5">
      <dt className="min-w-0">
        {entry.label}
        <span className="block text-xs text-muted">
          {chosen?.hint} {entry.hint}
        </span>
      </dt>
      <dd className="max-w-1/2 shrink-0 text-right font-medium wrap-anywhere">{text}</dd>
    </div>
  );
}

function SectionCard({ section, settings }: { section: Section; settings: Values }): ReactNode {
  const edit = (
    <OpenForm
      aria-label={`Edit ${section.toLowerCase()}`}
      opens={{ form: "settings", props: { section } }}
    >
      Edit
    </OpenForm>
  );
  return (
    <Card title={section} aside={edit}>
      <dl>
        {SECTIONS[section].map((name) => (
          <Setting key={name} name={name} settings={settings} />
        ))}
      </dl>
    </Card>
  );
}

function describeBand(settings: Values, resource: string): ReactNode {
  const { buffer, overbooking } = metricOf(settings, resource);
  if (buffer > 0) return `${asPercent(buffer)}% buffer`;
  if (overbooking === NO_CEILING) return "overbooked without a ceiling";
  if (overbooking > 0) return `${asPercent(overbooking)}% overbooking`;
  return <span className="text-muted">none</span>;
}

function metricColumns(settings: Values): Column<string>[] {
  return [
    {
      heading: "Resource",
      kind: "name",
      cell: (resource) => (
        <span className="font-medium wrap-anywhere">{resourceLabel(resource)}</span>
      ),
    },
    { heading: "Buffer or overbooking", cell: (resource) => describeBand(settings, resource) },
    {
      heading: "Rebalancing",
      cell: (resource) => {
        const { weight, balancingThreshold, defragment } = metricOf(settings, resource);
        if (weight === 0 || balancingThreshold === 0) return "leaves it alone";
        return defragment ? "defragments it" : "evens it out";
      },
    },
    {
      heading: "Weight",
      kind: "number",
      cell: (resource) => formatNumber(metricOf(settings, resource).weight, 6),
    },
    {
      heading: "Balancing threshold",
      kind: "number",
      cell: (resource) =>
        `${formatNumber(metricOf(settings, resource).balancingThreshold, 6)} to 1`,
    },
    {
      heading: "Activity threshold",
      kind: "number",
      cell: (resource) =>
        formatAmount(resource, metricOf(settings, resource).activityThreshold * scaleOf(resource)),
    },
    {
      heading: "Actions",
      kind: "actions",
      className: "md:py-0!",
      cell: (resource) => (
        <OpenForm
          variant="quiet"
          aria-label={`Edit ${resourceLabel(resource)}`}
          opens={{ form: "metric", props: { resource } }}
        >
          Edit
        </OpenForm>
      ),
    },
  ];
}

function Lead({ settings }: SettingsView): ReactNode {
  const { detectCapacity, cpuPercentage, memoryPercentage, strategy, autoRebalance } = settings;
  return (
    <>
      {detectCapacity ? (
        <>
          Work may use <b>{asPercent(cpuPercentage)}%</b> of a machine&apos;s CPU and{" "}
          <b>{asPercent(memoryPercentage)}%</b> of its memory.
        </>
      ) : (
        <>
          Only <b>manual capacities</b> count.
        </>
      )}{" "}
      Tasks are <b>{strategy === "pack" ? "packed" : "spread"}</b>, and rebalanced{" "}
      <b>{autoRebalance ? "automatically" : "only on request"}</b>.
    </>
  );
}

export function Settings({ cluster, view }: ViewProps<SettingsView>): ReactNode {
  const { settings, resources, nodeTypes } = view;
  return (
    <Page title="Settings" lead={<Lead {...view} />} actions={<DirectoryLink />}>
      <div className="grid items-start gap-5 xl:grid-cols-2">
        <SectionCard section="Capacity" settings={settings} />
        <div className="flex min-w-0 flex-col gap-5">
          <SectionCard section="Placement" settings={settings} />
          <SectionCard section="Rebalancing" settings={settings} />
        </div>
      </div>
      <Card title="Resources">
        <Table
          label="Resources"
          columns={metricColumns(settings)}
          items={resources}
          keyOf={(resource) => resource}
          empty={null}
        />
      </Card>
      <NodeTypes cluster={cluster} rows={nodeTypes} />
    </Page>
  );
}

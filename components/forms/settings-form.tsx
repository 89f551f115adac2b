"use client";

import { type ReactNode, useState } from "react";
import type { Settings } from "@/lib/model/settings";
import {
  asPercent,
  ENTRIES,
  type Section,
  SECTIONS,
  type SettingName,
} from "../settings/catalogue";
import { useCluster } from "../shell/cluster-context";
import { CommandForm } from "./command-form";
import { CheckField, ChoiceField, TextField } from "./fields";
import { readFraction, readNumber, requireText, type Values } from "./values";

function readSetting(values: Values, name: SettingName): unknown {
  const field = `settings.${name}`;
  switch (ENTRIES[name].kind) {
    case "switch":
      return field in values;
    case "percentage":
      return name === "systemPercentage"
        ? readFraction(values, field, (percent) => percent >= 0 && percent <= 100, "from 0 to 100")
        : readFraction(
            values,
            field,
            (percent) => percent > 0 && percent <= 100,
            "above 0, up to 100",
          );
    case "hours":
      requireText(values, field, "a number of hours");
      return readNumber(values, field);
    case "resources":
      return values[field]?.split(/[\s,]+/).filter(Boolean);
    case "choice":
      return values[field];
  }
}

function SettingField({ name, settings }: { name: SettingName; settings: Settings }): ReactNode {
  const [entry, value] = [ENTRIES[name], settings[name]];
  const { label, hint } = entry;
  const field = { name: `settings.${name}`, label, hint };
  switch (entry.kind) {
    case "switch":
      return <CheckField {...field} defaultChecked={value === true} />;
    case "percentage":
      return (
        <TextField {...field} label={`${label} (%)`} defaultValue={asPercent(Number(value))} />
      );
    case "hours":
      return <TextField {...field} label={`${label} (hours)`} defaultValue={Number(value)} />;
    case "resources":
      return <TextField {...field} defaultValue={settings.loadMetrics.join(", ")} />;
    case "choice":
      return <ChoiceField {...field} defaultValue={String(value)} options={entry.options} />;
  }
}

export function SettingsForm({ section }: { section: Section }): ReactNode {
  const [settings] = useState(useCluster().settings);
  const names: readonly SettingName[] = SECTIONS[section];
  return (
    <CommandForm
      title={`${section} settings`}
      submitLabel="Save settings"
      done="Settings saved."
      edits={{ fields: ["settings"] }}
      commands={(values) => [
        {
          type: "updateSettings",
          settings: Object.fromEntries(names.map((name) => [name, readSetting(values, name)])),
        },
      ]}
    >
      {names.map((name) => (
        <SettingField key={name} name={name} settings={settings} />
      ))}
    </CommandForm>
  );
}

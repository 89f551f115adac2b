"use client";

import type { ReactNode } from "react";
import { type FabricReading, NO_PARAMETER_FILE } from "@/lib/model/fabric-readings";
import { SelectField, TextField } from "../forms/fields";
import type { Values } from "../forms/values";

export interface ParameterChoices {
  readonly file?: string;
  readonly values: Values;
}

export const NO_CHOICES: ParameterChoices = { values: {} };

export function parameterOptions({ file, values }: ParameterChoices): Record<string, string> {
  const typed = Object.entries(values).filter(([, value]) => value.trim() !== "");
  return {
    ...(file && { parameterFile: file }),
    ...(typed.length > 0 && { parameters: JSON.stringify(Object.fromEntries(typed)) }),
  };
}

/** Wide, since names such as `StatefulBackendService_TargetReplicaSetSize` are usual. */
const GRID = "grid grid-cols-[repeat(auto-fill,minmax(min(21rem,100%),1fr))] items-end gap-4";

const SOURCES = {
  default: "The manifest's default.",
  file: "From the parameter file.",
  option: "Set here. Empty it to undo that.",
};

/** By their own names, unless two have the same. */
function labelsOf(paths: readonly string[]): readonly string[] {
  const names = paths.map((path) => path.slice(path.lastIndexOf("/") + 1));
  return new Set(names).size === names.length ? names : paths;
}

interface Props {
  reading: FabricReading;
  choices: ParameterChoices;
  onChange: (choices: ParameterChoices) => void;
}

export function Parameters({
  reading: { parameterFiles, parameters },
  choices,
  onChange,
}: Props): ReactNode {
  if (parameterFiles.length + parameters.length === 0) return null;
  const chosen = choices.file ?? (parameterFiles.length === 1 ? parameterFiles[0] : undefined);
  const labels = labelsOf(parameterFiles);
  return (
    <section aria-label="Parameters" className="flex flex-col gap-4 border-t p-4">
      <div>
        <h2 className="font-semibold">Parameters</h2>
        <p className="text-muted">
          {parameterFiles.length > 1 && !chosen
            ? `The application has ${parameterFiles.length} parameter files. Pick the one to use.`
            : parameters.length > 0
              ? "These bear on its workloads. Type over a value to change it for this import."
              : "None of them bears on its workloads."}
        </p>
      </div>
      {parameterFiles.length > 0 && (
        <div className={GRID}>
          <SelectField
            name="parameterFile"
            label="Parameter file"
            value={chosen ?? ""}
            onChange={({ target }) => onChange({ ...choices, file: target.value })}
            options={{
              ...(!chosen && { "": "Pick one" }),
              ...Object.fromEntries(parameterFiles.map((path, at) => [path, labels[at] ?? path])),
              [NO_PARAMETER_FILE]: "None: the manifest's defaults",
            }}
          />
        </div>
      )}
      <div className={`${GRID} wrap-anywhere empty:hidden`}>
        {parameters.map(({ name, value, source }) => (
          <TextField
            key={name}
            name={name}
            label={name}
            placeholder={source === "option" ? undefined : value}
            hint={SOURCES[source]}
            autoComplete="off"
            value={Object.hasOwn(choices.values, name) ? choices.values[name] : ""}
            onChange={({ target }) =>
              onChange({ ...choices, values: { ...choices.values, [name]: target.value } })
            }
          />
        ))}
      </div>
    </section>
  );
}

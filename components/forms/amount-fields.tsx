"use client";

import { Plus } from "lucide-react";
import { Fragment, type ReactNode, useId, useState } from "react";
import { displayUnit } from "@/lib/model/format";
import {
  compareResources,
  isBytes,
  resourceLabel,
  resourceNameProblem,
  STANDARD_RESOURCES,
} from "@/lib/model/resources";
import { useCluster } from "../shell/cluster-context";
import { Button } from "../ui/button";
import { FieldError } from "./fields";
import { useForm } from "./form";
import type { Values } from "./values";

interface AmountColumn {
  /** The command's member, such as `limit`. Each input is named `limit.cpu` and so on. */
  readonly prefix: string;
  /** Completes an input's name: "CPU limit". */
  readonly noun: string;
  readonly initial?: Values;
  /** What an empty input means. */
  readonly unset: string;
}

function AddResource({
  shown,
  onAdd,
}: {
  shown: readonly string[];
  onAdd: (name: string) => void;
}): ReactNode {
  const id = useId();
  const [name, setName] = useState<string>();
  const [problem, setProblem] = useState<string>();
  if (name === undefined) {
    return (
      <Button variant="quiet" className="-ml-2 self-start" onClick={() => setName("")}>
        <Plus /> Another resource
      </Button>
    );
  }
  const add = (): void => {
    const found = resourceNameProblem(name.trim());
    setProblem(found);
    if (found) return;
    onAdd(name.trim());
    setName(undefined);
  };
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex gap-2">
        <input
          autoFocus
          aria-label="Name of the resource"
          aria-describedby={`${id}-error`}
          placeholder="gpu, disk, or a name of your own"
          list={id}
          className="control flex-1"
          value={name}
          onChange={({ target }) => setName(target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            add();
          }}
        />
        <Button onClick={add}>Add</Button>
      </div>
      <datalist id={id}>
        {STANDARD_RESOURCES.map((one) => !shown.includes(one) && <option key={one} value={one} />)}
      </datalist>
      {problem && <FieldError id={`${id}-error`}>{problem}.</FieldError>}
    </div>
  );
}

interface AmountFieldsProps {
  columns: readonly AmountColumn[];
  /** The room there is, said under each resource. */
  hintFor?: (resource: string) => ReactNode;
  /** Goes before each input's name, where a form has several of these grids. */
  owner?: string;
  /** Only these, and no way to add others. */
  only?: readonly string[];
}

/** A row for each resource, with an input for each column. Inputs take units. */
export function AmountFields({ columns, hintFor, owner = "", only }: AmountFieldsProps): ReactNode {
  const id = useId();
  const { error } = useForm();
  const cluster = useCluster();
  // Fixed when the form opens, so that a live update never takes an input away.
  const [resources, setResources] = useState(() => {
    const named = columns.flatMap(({ initial = {} }) => Object.keys(initial));
    return (
      only ??
      [...new Set([...cluster.resources.map(({ name }) => name), ...named])].sort(compareResources)
    );
  });
  const [added, setAdded] = useState<string>();
  return (
    <div className="flex flex-col gap-2">
      <div
        className="grid items-center gap-x-3"
        style={{ gridTemplateColumns: `5.5rem repeat(${columns.length}, minmax(0, 1fr))` }}
      >
        <span />
        {columns.map(({ prefix, noun }) => (
          <span key={prefix} aria-hidden className="font-medium first-letter:uppercase">
            {noun}
          </span>
        ))}
        {resources.map((resource) => {
          const hint = hintFor?.(resource);
          const refused = columns.some(({ prefix }) => error?.field === `${prefix}.${resource}`);
          const notes = `${id}-${resource}`;
          return (
            <Fragment key={resource}>
              <span aria-hidden className="mt-2 wrap-anywhere">
                {resourceLabel(resource)}{" "}
                <span className="text-xs text-muted">
                  {(resource === "cpu" || isBytes(resource)) && displayUnit(resource).name}
                </span>
              </span>
              {columns.map(({ prefix, noun, initial, unset }, at) => (
                <input
                  key={prefix}
                  name={`${prefix}.${resource}`}
                  aria-label={`${owner} ${resourceLabel(resource)} ${noun}`.trim()}
                  aria-invalid={error?.field === `${prefix}.${resource}`}
                  aria-describedby={`${notes}-error ${notes}-hint`}
                  autoFocus={resource === added && at === 0}
                  defaultValue={initial?.[resource]}
                  placeholder={unset}
                  spellCheck={false}
                  className="control mt-2"
                />
              ))}
              {(refused || hint) && (
                <div className="col-[2/-1] mt-1 flex flex-col gap-0.5">
                  {refused && <FieldError id={`${notes}-error`}>{error?.message}</FieldError>}
                  <p id={`${notes}-hint`} className="text-xs text-muted">
                    {hint}
                  </p>
                </div>
              )}
            </Fragment>
          );
        })}
      </div>
      {!only && (
        <AddResource
          shown={resources}
          onAdd={(name) => {
            setResources([...new Set([...resources, name])]);
            setAdded(name);
          }}
        />
      )}
    </div>
  );
}

export const UNITS_HINT = "Amounts take units, such as 500m or 512MiB.";

"use client";

/** Several nodes, chosen to be edited as one batch. The choice lasts across pages. */
import { createContext, type ReactNode, use, useState } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import type { HeatGroup } from "@/lib/views/pages/nodes";
import { OpenForm } from "../forms/sheet-context";
import { Button } from "../ui/button";

interface Selection {
  readonly selected: ReadonlySet<string>;
  readonly select: (names: readonly string[], wanted: boolean) => void;
}

const SelectionContext = createContext<Selection>({ selected: new Set(), select: () => {} });

const STATE_ACTIONS = [
  ["Cordon", "cordoned"],
  ["Drain", "drained"],
  ["Activate", "active"],
] as const;

/** `listed` holds every node that passes the filter, which the heat map has already. */
export function NodeSelection({
  listed,
  children,
}: {
  listed: readonly HeatGroup[];
  children: ReactNode;
}): ReactNode {
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const select = (names: readonly string[], wanted: boolean): void => {
    const next = new Set(selected);
    for (const name of names) next[wanted ? "add" : "delete"](name);
    setSelected(next);
  };
  const all = selected.size > 0 ? listed.flatMap(({ names }) => names) : [];
  // A node that has been filtered out or removed is not acted on unseen.
  const nodes = all.filter((name) => selected.has(name));
  return (
    <SelectionContext value={{ selected, select }}>
      {children}
      {nodes.length > 0 && (
        <div
          role="group"
          aria-label="Selected nodes"
          className="sticky bottom-4 z-20 flex flex-wrap items-center gap-2 rounded-lg border border-edge bg-surface px-4 py-2.5 shadow-lg"
        >
          <span className="font-medium">{counted(nodes.length, "node")} selected</span>
          {all.some((name) => !selected.has(name)) && (
            <Button variant="quiet" onClick={() => select(all, true)}>
              Select all {formatNumber(all.length)}
            </Button>
          )}
          <Button variant="quiet" className="mr-auto" onClick={() => setSelected(new Set())}>
            Clear
          </Button>
          {STATE_ACTIONS.map(([label, state]) => (
            <OpenForm key={state} opens={{ form: "nodeState", props: { nodes, state } }}>
              {label}
            </OpenForm>
          ))}
          <OpenForm opens={{ form: "nodeLabels", props: { nodes } }}>Label</OpenForm>
          <OpenForm opens={{ form: "reserve", props: { nodes } }}>Reserve</OpenForm>
        </div>
      )}
    </SelectionContext>
  );
}

export function SelectNodes({
  names,
  label,
}: {
  names: readonly string[];
  label: string;
}): ReactNode {
  const { selected, select } = use(SelectionContext);
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={names.every((name) => selected.has(name))}
      onChange={({ target }) => select(names, target.checked)}
    />
  );
}

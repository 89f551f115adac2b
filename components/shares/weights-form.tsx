"use client";

import type { ReactNode } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import { CommandForm } from "../forms/command-form";

interface Props {
  /** Null clears one. */
  weights: readonly { role: string; weight: number | null }[];
  onSaved: () => void;
}

/** The weights that were tried on the Shares page, as one previewed batch. */
export function WeightsForm({ weights, onSaved }: Props): ReactNode {
  return (
    <CommandForm
      title={`Save ${counted(weights.length, "weight")}`}
      submitLabel="Save weights"
      done={`${counted(weights.length, "weight")} saved.`}
      onSaved={onSaved}
      copyFor={["mesos"]}
      commands={() => weights.map((one) => ({ type: "setWeight", ...one }))}
    >
      <ul className="flex flex-col gap-1 text-base wrap-anywhere">
        {weights.map(({ role, weight }) => (
          <li key={role}>
            {role} gets the weight <b className="font-medium">{formatNumber(weight ?? 1, 6)}</b>.
          </li>
        ))}
      </ul>
    </CommandForm>
  );
}

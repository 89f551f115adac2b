"use client";

/** What to rebalance for, kept in the address. */
import clsx from "clsx";
import { useRouter } from "next/navigation";
import { type ReactNode, useOptimistic, useTransition } from "react";
import type { Parameters } from "@/lib/model/paths";
import { type Goal, GOALS } from "@/lib/model/rebalancing";
import { resourceLabel } from "@/lib/model/resources";
import { useCluster } from "../shell/cluster-context";
import { type Address, changed } from "../table/address";
import type { RebalanceCommand } from "./use-plan";

const GOAL_LABELS: Record<Goal, { name: string; hint: string }> = {
  balance: { name: "Balance", hint: "Even out the load" },
  defragment: { name: "Defragment", hint: "Empty whole nodes" },
};

/** A mistyped number goes to the API as it is, which says what is wrong with it. */
export function commandIn({ goal, resources, maxMoves, force }: Parameters): RebalanceCommand {
  return {
    type: "rebalance",
    goal: goal === "defragment" ? goal : "balance",
    ...(resources && { resources: String(resources).split(",") }),
    ...(maxMoves && { maxMoves: Number(String(maxMoves).replace(/,(?=\d{3}\b)/g, "")) }),
    ...(force === "true" && { force: true }),
  };
}

export function Choices({ address }: { address: Address }): ReactNode {
  const router = useRouter();
  const { resources: known } = useCluster();
  const [, startLoading] = useTransition();
  const [parameters, setParameters] = useOptimistic(address.parameters);
  const { goal, resources = [], force = false } = commandIn(parameters);
  const maxMoves = String(parameters.maxMoves ?? "");
  const choose = (changes: Parameters): void =>
    startLoading(() => {
      setParameters({ ...parameters, ...changes });
      router.push(changed({ ...address, parameters }, changes), { scroll: false });
    });
  const toggle = (name: string): void => {
    const next = resources.includes(name)
      ? resources.filter((one) => one !== name)
      : [...resources, name];
    choose({ resources: next.join(",") });
  };
  const chooseMost = ({ value }: HTMLInputElement): void => {
    if (value.trim() !== maxMoves) choose({ maxMoves: value.trim() });
  };

  return (
    <div className="flex flex-wrap items-start gap-x-10 gap-y-4 p-4">
      <fieldset>
        <legend className="mb-1.5 font-medium">Goal</legend>
        <div className="flex flex-wrap gap-2">
          {GOALS.map((each) => (
            <label
              key={each}
              className={clsx(
                "flex h-8 cursor-pointer items-center gap-2 rounded-md border px-2.5",
                each === goal ? "border-accent bg-accent-soft" : "border-edge hover:bg-sunken",
              )}
            >
              <input
                type="radio"
                name="goal"
                checked={each === goal}
                onChange={() => choose({ goal: each })}
              />
              <span className="font-medium">{GOAL_LABELS[each].name}</span>
              <span className="text-muted">{GOAL_LABELS[each].hint}</span>
            </label>
          ))}
        </div>
      </fieldset>
      <fieldset className="min-w-0">
        <legend className="mb-1.5 font-medium">
          Resources{" "}
          {resources.length === 0 && (
            <span className="font-normal text-muted">as in the settings</span>
          )}
        </legend>
        <div className="flex min-h-8 flex-wrap items-center gap-x-4 gap-y-1">
          {[...new Set([...known.map(({ name }) => name), ...resources])].map((name) => (
            <label key={name} className="flex items-center gap-2 wrap-anywhere">
              <input
                type="checkbox"
                checked={resources.includes(name)}
                onChange={() => toggle(name)}
              />
              {resourceLabel(name)}
            </label>
          ))}
        </div>
      </fieldset>
      <label className="flex flex-col gap-1.5">
        <span className="font-medium">Most moves</span>
        <input
          key={maxMoves}
          inputMode="numeric"
          placeholder="No limit"
          defaultValue={maxMoves}
          className="control w-24"
          onBlur={({ currentTarget }) => chooseMost(currentTarget)}
          onKeyDown={({ key, currentTarget }) => key === "Enter" && chooseMost(currentTarget)}
        />
      </label>
      <fieldset>
        <legend className="mb-1.5 font-medium">Thresholds</legend>
        <label className="flex h-8 items-center gap-2">
          <input
            type="checkbox"
            checked={force}
            onChange={() => choose({ force: force ? undefined : "true" })}
          />
          Ignore them
        </label>
      </fieldset>
    </div>
  );
}

"use client";

import type { ReactNode } from "react";
import { QUOTA_PARTS } from "@/lib/model/drafts";
import { formatPublic } from "@/lib/model/format";
import { GOALS } from "@/lib/model/rebalancing";
import { useCluster } from "../shell/cluster-context";
import { AmountFields, UNITS_HINT } from "./amount-fields";
import { FormError } from "./api";
import { CheckField, ChoiceField, Pair, SelectField, TextField } from "./fields";
import { useForm } from "./form";
import { useRole } from "./lookups";
import { StepForm } from "./step-form";
import { readAmounts, readChoice, readNumber, requireText } from "./values";

const PARTS = [
  { value: "both", label: "Guarantee and limit", hint: "Each as far as the giver has one." },
  { value: "guarantee", label: "Guarantee only" },
  { value: "limit", label: "Limit only" },
];

function MoveFields(): ReactNode {
  const { roles } = useCluster();
  const { from } = useForm().values;
  const giver = useRole(from);
  const hintFor = (name: string): string | undefined => {
    const side = (what: string, amount: number | undefined): string =>
      amount === undefined ? `no ${what}` : `a ${what} of ${formatPublic(name, amount)}`;
    return (
      giver &&
      `${from} has ${side("guarantee", giver.guarantee[name])} and ${side("limit", giver.limit[name])}; it consumes ${formatPublic(name, giver.consumed[name] ?? 0)}.`
    );
  };
  return (
    <>
      <Pair>
        <TextField name="from" label="From" suggestions={roles} />
        <TextField name="to" label="To" suggestions={roles} />
      </Pair>
      <AmountFields
        hintFor={hintFor}
        columns={[{ prefix: "amounts", noun: "to move", unset: "none" }]}
      />
      <ChoiceField name="part" label="What moves" defaultValue="both" options={PARTS} />
      <CheckField
        name="force"
        label="Force it"
        hint="Even if the giver is left with a limit below what it consumes."
      />
    </>
  );
}

export function MoveQuotaForm(_props: object): ReactNode {
  return (
    <StepForm
      title="Move quota between roles"
      intro={UNITS_HINT}
      step={(values) => {
        const [from, to] = [
          requireText(values, "from", "the role that gives"),
          requireText(values, "to", "the role that gains"),
        ];
        const amounts = readAmounts(values, "amounts");
        if (!amounts) throw new FormError("Give an amount to move.", "amounts");
        return {
          kind: "moveQuota",
          from,
          to,
          amounts,
          part: readChoice(values, "part", QUOTA_PARTS),
          force: "force" in values || undefined,
        };
      }}
    >
      <MoveFields />
    </StepForm>
  );
}

export function AddNodesForm({ nodes }: { nodes: readonly string[] }): ReactNode {
  return (
    <StepForm
      title="Add nodes"
      intro="Each takes the size, labels and domains of a node that the cluster has."
      step={(values) => ({
        kind: "addNodes",
        like: requireText(values, "like", "a node"),
        count: readNumber(values, "count") ?? 1,
      })}
    >
      <Pair>
        <TextField name="like" label="Like the node" suggestions={nodes} />
        <TextField name="count" label="How many" inputMode="numeric" defaultValue={1} />
      </Pair>
    </StepForm>
  );
}

/** By property, some of its values. */
type Places = Readonly<Record<string, readonly string[]>>;

const BUILT_IN = new Map([
  ["FaultDomain", "A fault domain, or zone"],
  ["NodeName", "One node"],
  ["UpgradeDomain", "An upgrade domain"],
]);

function LoseFields({ places }: { places: Places }): ReactNode {
  const options = Object.fromEntries(
    Object.keys(places).map((by) => [by, BUILT_IN.get(by) ?? `Nodes by the label ${by}`]),
  );
  const { by = "" } = useForm().values;
  const known = Object.hasOwn(places, by) ? places[by] : undefined;
  return (
    <>
      <SelectField name="by" label="What is lost" options={options} />
      <TextField name="value" label="Which" suggestions={known ?? []} placeholder={known?.[0]} />
    </>
  );
}

export function LoseForm({ places }: { places: Places }): ReactNode {
  return (
    <StepForm
      title="Lose a node or a zone"
      intro="The nodes go down, and their tasks are placed again on what is left."
      step={(values) => ({
        kind: "lose",
        by: requireText(values, "by", "what is lost"),
        value: requireText(values, "value", "its name"),
      })}
    >
      <LoseFields places={places} />
    </StepForm>
  );
}

const REBALANCES = [
  { value: "balance", label: "Balance", hint: "Evens out the load." },
  { value: "defragment", label: "Defragment", hint: "Packs the work onto fewer nodes." },
];

export function RebalanceStepForm(_props: object): ReactNode {
  return (
    <StepForm
      title="Rebalance"
      intro="It moves the tasks that run at this point of the draft. Waiting work is placed after the last step."
      step={(values) => {
        const goal = readChoice(values, "goal", GOALS) ?? "balance";
        return {
          kind: "commands",
          commands: [
            { type: "rebalance", goal, maxMoves: readNumber(values, "maxMoves"), force: true },
          ],
        };
      }}
    >
      <ChoiceField name="goal" label="Goal" defaultValue="balance" options={REBALANCES} />
      <TextField
        name="maxMoves"
        label="At most so many moves"
        inputMode="numeric"
        placeholder="no limit"
      />
    </StepForm>
  );
}

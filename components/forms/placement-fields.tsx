"use client";

/** The fields of a workload that say where its tasks may go. */
import type { ReactNode } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { parseConstraint } from "@/lib/model/constraint";
import { apiPath } from "@/lib/model/paths";
import { SEPARATIONS, type WorkloadRecord } from "@/lib/model/records";
import { formatSpreads, parseSpreads } from "@/lib/model/spread";
import { formatTaints, parseTolerations } from "@/lib/model/taints";
import type { Matches } from "@/lib/views/api/matches";
import { useCluster } from "../shell/cluster-context";
import { describeMatches, usableNodes } from "../workloads/matches";
import { AmountFields } from "./amount-fields";
import { CheckField, Pair, SelectField, TextField } from "./fields";
import { useForm } from "./form";
import { useLookup } from "./lookups";
import {
  amountTexts,
  readAmounts,
  readChoice,
  readList,
  readNumber,
  readText,
  type Values,
} from "./values";

type Put = Extract<CommandInput, { type: "putWorkload" }>;

export function readPlacement(values: Values): Omit<Put, "type" | "name"> {
  return {
    constraint: readText(values, "constraint"),
    tolerations: readList(values, "tolerations", parseTolerations),
    apart: readChoice(values, "apart", SEPARATIONS),
    spread: readList(values, "spread", parseSpreads),
    partitions: readNumber(values, "partitions"),
    primaryRequests: values.stateful ? (readAmounts(values, "primaryRequests") ?? {}) : undefined,
  };
}

/** Says, as the user types, where the constraint stops making sense, or else how many nodes it allows. */
function MatchCount(): ReactNode {
  const { values, error } = useForm();
  const { constraint = "", tolerations = "" } = values;
  const [expression, tolerated] = [parseConstraint(constraint), parseTolerations(tolerations)];
  const query = { constraint, tolerations: JSON.stringify(tolerated.ok ? tolerated.value : []) };
  const path = apiPath(useCluster().id, "matches", query);
  const matches = useLookup<Matches>(expression.ok ? path : undefined);
  const problem = expression.ok ? undefined : `${expression.problem}.`;
  const isTrouble = problem ?? (matches && usableNodes(matches) === 0);
  return (
    <span role="status" className={isTrouble ? "text-warning" : undefined}>
      {problem
        ? problem !== error?.message && problem
        : matches
          ? describeMatches(matches)
          : "Counting nodes…"}
    </span>
  );
}

export function EligibilityFields({ workload }: { workload?: WorkloadRecord }): ReactNode {
  return (
    <>
      <TextField
        name="constraint"
        label="Constraint"
        defaultValue={workload?.constraint}
        placeholder="zone == a && (ssd == true || NodeType != web)"
        hint={<MatchCount />}
      />
      <TextField
        name="tolerations"
        label="Tolerations"
        defaultValue={formatTaints(workload?.tolerations)}
        placeholder="dedicated=ml"
        hint="The taints that it accepts. A key alone accepts any value, and * any taint."
      />
    </>
  );
}

const APART = {
  "": "Anywhere",
  nodes: "On separate nodes",
  domains: "In separate domains",
};

export function ReplicaSetFields({ workload }: { workload?: WorkloadRecord }): ReactNode {
  const initial = amountTexts(workload?.primaryRequests);
  return (
    <>
      <Pair>
        <TextField
          name="partitions"
          label="Partitions"
          inputMode="numeric"
          defaultValue={workload?.partitions}
          placeholder="1"
          hint="The replicas are divided equally."
        />
        <SelectField
          name="apart"
          label="A partition's replicas go"
          defaultValue={workload?.apart}
          options={APART}
        />
      </Pair>
      <TextField
        name="spread"
        label="Spread over"
        defaultValue={formatSpreads(workload?.spread)}
        placeholder="zone, rack=2"
        hint="Labels over whose values to keep replicas even, or to put at most so many on each."
      />
      <CheckField
        name="stateful"
        label="Each partition has a primary"
        defaultChecked={workload?.primaryRequests !== undefined}
      />
      {useForm().values.stateful && (
        <AmountFields
          columns={[
            {
              prefix: "primaryRequests",
              noun: "request of a primary",
              initial,
              unset: "as the others",
            },
          ]}
        />
      )}
    </>
  );
}

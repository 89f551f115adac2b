"use client";

import type { ReactNode } from "react";
import { CheckField, More, SelectField, TextField } from "../forms/fields";
import { readAmounts, type Values } from "../forms/values";
import { useCluster } from "../shell/cluster-context";

const GRID = "grid items-start gap-4 sm:grid-cols-2 xl:grid-cols-4";

/** The import's options, from what the fields hold. */
export function optionsFrom(
  { replace, ...values }: Values,
  hasExport: boolean,
): Record<string, string> {
  const machine = readAmounts(values, "machine");
  const given = Object.entries(values).filter(
    ([name, value]) => value && name !== "cluster" && !name.startsWith("machine."),
  );
  return {
    ...Object.fromEntries(given),
    ...(hasExport && replace && { replace }),
    ...(machine && { machine: JSON.stringify(machine) }),
  };
}

interface Props {
  target: string;
  /** Headers that could hold a role. */
  unusedColumns: readonly string[];
  hasExport: boolean;
}

export function ImportOptions({ target, unusedColumns, hasExport }: Props): ReactNode {
  const { id, clusters, roles } = useCluster();
  const existing = clusters.find((cluster) => cluster.id === target);
  return (
    <div className="flex flex-col gap-4 border-t p-4">
      <div className={GRID}>
        <TextField
          name="cluster"
          label="Into the cluster"
          defaultValue={id}
          suggestions={clusters.map((cluster) => cluster.id)}
          hint={
            existing
              ? `Updates ${existing.name}. A new id makes a new cluster.`
              : "This makes a new cluster."
          }
        />
        <TextField
          name="roleColumn"
          label="Role column"
          placeholder="role"
          suggestions={unusedColumns}
          hint="The column that holds each workload's role."
        />
        <TextField
          name="role"
          label="Default role"
          placeholder="*"
          suggestions={roles}
          hint="For rows that name none."
        />
        <div className="flex flex-col gap-3 sm:pt-7">
          <CheckField
            name="removeMissing"
            value="true"
            label="Remove what the files lack"
            hint="Otherwise it is only listed."
          />
          <div hidden={!hasExport}>
            <CheckField name="replace" value="true" label="Replace the cluster with the export" />
          </div>
        </div>
      </div>
      <More label="Numbers, dates and machine size">
        <div className={GRID}>
          <SelectField
            name="decimal"
            label="Decimal mark"
            options={{
              "": "Tell from the file",
              point: "Point, as in 1.5",
              comma: "Comma, as in 1,5",
            }}
          />
          <SelectField
            name="dateOrder"
            label="Order of dates"
            options={{ "": "Tell from the file", dmy: "Day first", mdy: "Month first" }}
          />
          <TextField
            name="machine.cpu"
            label="Machine CPU"
            placeholder="32"
            hint="For nodes with no size in the file."
          />
          <TextField name="machine.memory" label="Machine memory" placeholder="128GiB" />
        </div>
      </More>
    </div>
  );
}

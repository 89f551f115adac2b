"use client";

import type { ReactNode } from "react";
import { CheckField, More, SelectField, TextField } from "../forms/fields";
import { readAmounts, type Values } from "../forms/values";
import { useCluster } from "../shell/cluster-context";

const GRID = "grid items-start gap-4 sm:grid-cols-2 xl:grid-cols-4";

/** What the chosen files are, which decides the fields that apply. */
interface Holds {
  /** They may be a whole cluster: an export or a snapshot. */
  readonly whole: boolean;
  /** They are known to be one, so the options of other files are idle. */
  readonly onlyWhole: boolean;
  /** They may be Marathon's. */
  readonly apps: boolean;
  readonly tables: boolean;
  /** They are kubectl's. */
  readonly dump: boolean;
  readonly application: boolean;
  readonly clusterFile: boolean;
}

/** The import's options, from what the fields hold. */
export function optionsFrom(
  { replace, ...values }: Values,
  mayReplace: boolean,
): Record<string, string> {
  const machine = readAmounts(values, "machine");
  const given = Object.entries(values).filter(
    ([name, value]) => value && name !== "cluster" && !name.startsWith("machine."),
  );
  return {
    ...Object.fromEntries(given),
    ...(mayReplace && replace && { replace }),
    ...(machine && { machine: JSON.stringify(machine) }),
  };
}

function MachineFields({ values, hint }: { values: Values; hint: string }): ReactNode {
  return (
    <>
      <TextField
        name="machine.cpu"
        label="Machine CPU"
        placeholder="Such as 32"
        defaultValue={values["machine.cpu"]}
        hint={hint}
      />
      <TextField
        name="machine.memory"
        label="Machine memory"
        placeholder="Such as 128GiB"
        defaultValue={values["machine.memory"]}
      />
    </>
  );
}

interface Props {
  target: string;
  values: Values;
  /** Headers that could hold a role. */
  unusedColumns: readonly string[];
  holds: Holds;
}

export function ImportOptions({ target, values, unusedColumns, holds }: Props): ReactNode {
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
        <div hidden={!holds.tables}>
          <TextField
            name="roleColumn"
            label="Role column"
            placeholder="role"
            suggestions={unusedColumns}
            hint="The column that holds each workload's role."
          />
        </div>
        <div hidden={holds.onlyWhole && !values.role}>
          <TextField
            name="role"
            label="Default role"
            placeholder="*"
            suggestions={roles}
            hint={
              holds.application ? "For the application's services." : "For work that names none."
            }
          />
        </div>
        <div hidden={!holds.application && !values.application}>
          <TextField
            name="application"
            label="Application name"
            placeholder="As its files say"
            hint="Another name makes another instance."
          />
        </div>
        <div hidden={!holds.dump && !values.nestUnder}>
          <TextField
            name="nestUnder"
            label="Nest namespaces under the label"
            placeholder="Optional, such as team"
            hint="Its value becomes the role above."
          />
        </div>
        <div hidden={!holds.apps && !values.scheduler}>
          <TextField
            name="scheduler"
            label="Marathon's name"
            placeholder="marathon"
            hint="For apps of a Marathon under the root one."
          />
        </div>
        <div className="flex flex-col gap-3 sm:pt-7">
          <div hidden={holds.onlyWhole && !values.removeMissing}>
            <CheckField
              name="removeMissing"
              value="true"
              label="Remove what the files lack"
              hint="Otherwise it is only listed."
            />
          </div>
          <div hidden={!(holds.whole && existing) && !values.replace}>
            <CheckField name="replace" value="true" label="Replace all that the cluster holds" />
          </div>
        </div>
      </div>
      {holds.clusterFile && (
        <section aria-label="Machine size" className="-mx-4 flex flex-col gap-4 border-t px-4 pt-4">
          <div>
            <h2 className="font-semibold">How big are the machines?</h2>
            <p className="text-muted">
              A cluster file does not say. With no size and no capacity in the file, a node is
              unlimited.
            </p>
          </div>
          <div className={GRID}>
            <MachineFields values={values} hint="Cores, for node types with no capacity." />
          </div>
        </section>
      )}
      <div hidden={!holds.tables}>
        <More label={holds.clusterFile ? "Numbers and dates" : "Numbers, dates and machine size"}>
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
            {!holds.clusterFile && (
              <MachineFields values={values} hint="For nodes with no size in the file." />
            )}
          </div>
        </More>
      </div>
    </div>
  );
}

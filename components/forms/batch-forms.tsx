"use client";

/** Forms for a batch that is already made: there is only its preview to read. */
import type { ReactNode } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { apiPath } from "@/lib/model/paths";
import { useCluster } from "../shell/cluster-context";
import { callApi } from "./api";
import { CommandForm } from "./command-form";
import { ForceField } from "./shared-fields";

interface FixProps {
  workload: string;
  summary: string;
  costs: readonly string[];
  commands: readonly CommandInput[];
}

export function FixForm({ workload, summary, costs, commands }: FixProps): ReactNode {
  return (
    <CommandForm
      title={`Start ${workload}`}
      submitLabel="Apply fix"
      done="Fix applied."
      reason={`To start ${workload}`}
      commands={() => [...commands]}
    >
      <p className="text-base wrap-anywhere">{summary}</p>
      {costs.length > 0 && <p className="wrap-anywhere text-muted">{costs.join(" ")}</p>}
    </CommandForm>
  );
}

export function UndoForm({ revision, summary }: { revision: number; summary: string }): ReactNode {
  const { id } = useCluster();
  return (
    <CommandForm
      title={`Undo revision ${revision}`}
      intro="This is an edit like any other. It puts the records back as they were; work that has started or moved since stays where it is."
      submitLabel="Undo"
      done="Undone."
      reason={`Undoes revision ${revision}`}
      commands={async ({ force }) => {
        const { commands } = await callApi<{ commands: CommandInput[] }>(
          apiPath(id, ["audit", String(revision), "undo"]),
        );
        return commands.map((one) =>
          one.type === "setQuota" && force ? { ...one, force: true } : one,
        );
      }}
    >
      <p className="text-base wrap-anywhere">{summary}</p>
      <ForceField />
    </CommandForm>
  );
}

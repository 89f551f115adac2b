/**
 * The plan is a dry run of the public API. It is made when the choices change or it is asked for,
 * and never because the cluster has changed: on a large, busy one that would not end.
 */
import { useEffect, useState } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { apiPath } from "@/lib/model/paths";
import type { RebalanceReport } from "@/lib/model/rebalancing";
import type { Outcome } from "@/lib/views/api/schemas";
import { callApi, type FormError } from "../forms/api";

export type RebalanceCommand = Extract<CommandInput, { type: "rebalance" }>;

export interface Plan extends Outcome {
  readonly command: RebalanceCommand;
  readonly report: RebalanceReport;
}

interface Planning {
  /** The last that was made, which stays in view while the next is being made. */
  readonly plan: Plan | undefined;
  readonly error: string | undefined;
  readonly isPlanning: boolean;
  readonly planAgain: () => void;
}

export function usePlan(cluster: string, wanted: RebalanceCommand): Planning {
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<{ key: string; plan?: Plan; error?: string }>();
  const written = JSON.stringify(wanted);
  const key = `${cluster} ${attempt} ${written}`;

  useEffect(() => {
    const leaving = new AbortController();
    const command = JSON.parse(written) as RebalanceCommand;
    const path = apiPath(cluster, "changes", { dryRun: "true" });
    callApi<Outcome>(path, "POST", { commands: [command] }, leaving.signal).then(
      (outcome) => {
        const report = outcome.rebalances[0] as RebalanceReport;
        setAnswer({ key, plan: { ...outcome, command, report } });
      },
      (error: FormError) => {
        if (leaving.signal.aborted) return;
        const isSilent = error.code === "unreachable";
        setAnswer({ key, error: isSilent ? "The server did not answer." : error.message });
      },
    );
    return () => leaving.abort();
  }, [cluster, written, key]);

  return {
    plan: answer?.plan,
    error: answer?.key === key ? answer.error : undefined,
    isPlanning: answer?.key !== key,
    planAgain: () => setAttempt((count) => count + 1),
  };
}

"use client";

import clsx from "clsx";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { counted } from "@/lib/model/format";
import { apiPath } from "@/lib/model/paths";
import type { Outcome } from "@/lib/views/api/schemas";
import { callApi, describeEffects, type FormError } from "../forms/api";
import { useSheets } from "../forms/sheet-context";
import { useCluster } from "../shell/cluster-context";
import type { Address } from "../table/address";
import { Button } from "../ui/button";
import { LoadingBar } from "../ui/loading-bar";
import { ErrorNotice, SeverityIcon } from "../ui/notice";
import { Card, Page } from "../ui/page";
import { Choices, commandIn } from "./choices";
import { Comparison } from "./comparison";
import { Moves } from "./moves";
import { type Plan, usePlan } from "./use-plan";
import { Verdict } from "./verdict";

function Note({ children, action }: { children: ReactNode; action?: ReactNode }): ReactNode {
  return (
    <div role="status" className="flex items-center gap-2.5 rounded-md bg-accent-soft px-3 py-2">
      <SeverityIcon severity="info" />
      <p className="min-w-0 flex-1 py-1.5">{children}</p>
      {action}
    </div>
  );
}

export function Rebalance({ address, page }: { address: Address; page: number }): ReactNode {
  const { id, revision, settings } = useCluster();
  const router = useRouter();
  const { announce } = useSheets();
  const { plan, error, isPlanning, planAgain } = usePlan(id, commandIn(address.parameters));
  const [reason, setReason] = useState("");
  const [isApplying, setApplying] = useState(false);
  const [refused, setRefused] = useState<{ error: FormError; choices: string }>();
  const choices = JSON.stringify(commandIn(address.parameters));
  const refusal = refused?.choices === choices ? refused.error : undefined;
  const isBusy = isPlanning || isApplying;

  const apply = async ({ command, digest }: Plan): Promise<void> => {
    setApplying(true);
    setRefused(undefined);
    try {
      const batch = { commands: [command], digest, reason: reason.trim() || undefined };
      const { effects } = await callApi<Outcome>(apiPath(id, "changes"), "POST", batch);
      announce(`Rebalanced. ${describeEffects(effects)}`);
      setReason("");
      planAgain();
      router.refresh();
    } catch (thrown) {
      const error = thrown as FormError;
      setRefused({ error, choices });
      if (error.code === "stale-preview") planAgain();
    }
    setApplying(false);
  };

  const applyForm = plan && plan.moves.length > 0 && (
    <form
      className="flex flex-wrap gap-2 max-sm:mb-1.5"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isBusy) void apply(plan);
      }}
    >
      <input
        aria-label="Reason"
        placeholder="Reason, shown in Activity"
        value={reason}
        className="control w-52 sm:w-64"
        onChange={({ target }) => setReason(target.value)}
      />
      <Button type="submit" variant="primary" aria-disabled={isBusy}>
        {isApplying ? "Applying…" : `Apply ${counted(plan.moves.length, "move")}`}
      </Button>
    </form>
  );
  const lead = isPlanning ? (
    "Working out the moves…"
  ) : plan ? (
    <Verdict plan={plan} />
  ) : (
    "No plan could be made."
  );

  return (
    <Page title="Rebalance" lead={<span aria-live="polite">{lead}</span>} actions={applyForm}>
      {isBusy && <LoadingBar />}
      {refusal?.code === "stale-preview" ? (
        <Note>
          Nothing was moved: the cluster had changed, and the plan no longer held. This is the new
          plan.
        </Note>
      ) : (
        refusal && <ErrorNotice>{refusal.message}</ErrorNotice>
      )}
      {error && <ErrorNotice>{error}</ErrorNotice>}
      {plan && !isBusy && plan.revision < revision && (
        <Note action={<Button onClick={planAgain}>Plan again</Button>}>
          The cluster has changed since this plan was made.
        </Note>
      )}
      {settings.autoRebalance && (
        <Note>
          This cluster also rebalances by itself after each edit, as its settings say, which may
          undo a plan with another goal.
        </Note>
      )}
      <Card>
        <Choices address={address} />
      </Card>
      {plan && plan.report.before.activeNodes > 0 && (
        <div
          aria-busy={isPlanning}
          className={clsx("flex flex-col gap-5", isPlanning && "grayscale")}
        >
          <Comparison report={plan.report} />
          {plan.moves.length > 0 && (
            <Moves key={plan.digest} address={address} page={page} moves={plan.moves} />
          )}
        </div>
      )}
    </Page>
  );
}

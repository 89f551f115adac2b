"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState, useTransition } from "react";
import type { CommandInput } from "@/lib/model/commands";
import { counted, describeAmount, formatAmount } from "@/lib/model/format";
import { apiPath } from "@/lib/model/paths";
import { resourceLabel, resourceNoun } from "@/lib/model/resources";
import type { Outcome } from "@/lib/views/api/schemas";
import type { SharesView } from "@/lib/views/pages/shares";
import { callApi, describeEffects } from "../forms/api";
import { OpenForm, useSheets } from "../forms/sheet-context";
import type { ViewProps } from "../table/address";
import { Choice, SearchBox } from "../table/controls";
import { Pager } from "../table/pager";
import { Toolbar } from "../table/toolbar";
import { Button } from "../ui/button";
import { Card, Empty, Page } from "../ui/page";
import { allot, type Drafts, readWeight, type Share } from "./allot";
import { ROLES_CHARTED, SHARES_LEGEND, SharesChart } from "./shares-chart";
import { type ShareLine, SharesTable } from "./shares-table";

function leavesOf(shares: readonly Share[]): Share[] {
  return shares.flatMap((share) => (share.children.length > 0 ? share.children : [share]));
}

/** The finest level that fits; failing that, the roles that hold most. Typing a weight never reorders it. */
function charted(shares: readonly Share[]): Share[] {
  const leaves = leavesOf(shares);
  if (leaves.length <= ROLES_CHARTED) return leaves;
  if (shares.length <= ROLES_CHARTED) return [...shares];
  return shares.toSorted((one, two) => two.holding - one.holding).slice(0, ROLES_CHARTED);
}

function Lead({ view, shares }: { view: SharesView; shares: readonly Share[] }): ReactNode {
  const { resource, scope, pool } = view;
  const contesting = leavesOf(shares).filter(({ contested }) => contested);
  const [first] = contesting.toSorted((one, two) => two.today - one.today);
  const among = scope ? (
    <>
      {" "}
      within <b>{scope}</b>
    </>
  ) : (
    ""
  );
  if (!first || contesting.length < 2) {
    const busy = pool.busy < Infinity && (
      <>
        {" "}
        With everyone busy, weights would divide{" "}
        <b>{describeAmount(resource, Math.round(pool.busy))}</b>.
      </>
    );
    return (
      <>
        {first ? (
          <>
            Only <b>{first.label}</b> wants more {resourceNoun(resource)} than it is due{among}.
          </>
        ) : (
          <>
            Nobody is competing for {resourceNoun(resource)}
            {among} today.
          </>
        )}
        {busy}
      </>
    );
  }
  return (
    <>
      <b>{counted(contesting.length, "role")}</b> want more {resourceNoun(resource)} than they are
      due
      {among}, so weights decide. Of these, <b>{first.label}</b> is due the most,{" "}
      <b>{formatAmount(resource, first.today)}</b>, and holds{" "}
      {formatAmount(resource, first.holding)}.
    </>
  );
}

function SaveBar({
  cluster,
  drafts,
  onDone,
}: {
  cluster: string;
  drafts: Drafts;
  onDone: () => void;
}): ReactNode {
  const router = useRouter();
  const { announce } = useSheets();
  const [refusal, setRefusal] = useState<string>();
  const [saving, startSaving] = useTransition();
  const [unreadable] = [...drafts].find(([, text]) => readWeight(text) === undefined) ?? [];
  const problem =
    unreadable === undefined ? refusal : `The weight of ${unreadable} must be a number above 0.`;
  const save = async (): Promise<void> => {
    const commands = [...drafts].map(([role, text]): CommandInput => ({
      type: "setWeight",
      role,
      weight: text.trim() === "" ? null : Number(text),
    }));
    try {
      const { effects } = await callApi<Outcome>(apiPath(cluster, "changes"), "POST", { commands });
      announce(`${counted(commands.length, "weight")} saved. ${describeEffects(effects)}`.trim());
      // In one transition, so that the old weights never flash back before the new ones arrive.
      startSaving(() => {
        router.refresh();
        onDone();
      });
    } catch (error) {
      setRefusal((error as Error).message);
    }
  };
  return (
    <div className="sticky bottom-4 z-20 flex flex-wrap items-center gap-2 rounded-lg border border-edge bg-surface px-4 py-2.5 shadow-lg">
      <p className="mr-auto">
        {problem ? (
          <span role="alert" className="text-danger">
            {problem}
          </span>
        ) : (
          <>
            <span className="font-medium">{counted(drafts.size, "weight")} not saved.</span>{" "}
            <span className="text-muted">
              Nothing is evicted: holdings move towards what is due as tasks end.
            </span>
          </>
        )}
      </p>
      <Button onClick={onDone}>Discard</Button>
      <Button
        variant="primary"
        disabled={saving || unreadable !== undefined}
        onClick={() => startSaving(save)}
      >
        Save weights
      </Button>
    </div>
  );
}

export function Shares({ cluster, address, view }: ViewProps<SharesView>): ReactNode {
  const { resource, rows, pool, table } = view;
  const [drafts, setDrafts] = useState<Drafts>(new Map());
  if (rows.length === 0) {
    const action = <OpenForm opens={{ form: "weight", props: {} }}>Set a weight</OpenForm>;
    return (
      <Page
        title="Shares"
        lead="What each role's weight comes to, in cores and memory, will show here."
      >
        <Card>
          <Empty title="No roles yet" actions={action}>
            A role appears once a workload, quota or weight names it.
          </Empty>
        </Card>
      </Page>
    );
  }

  const [shares, saved] = [allot(rows, pool, drafts), allot(rows, pool, new Map())];
  const linesOf = (
    share: Share | undefined,
    before: Share | undefined,
    level: number,
  ): ShareLine[] =>
    share && before
      ? [
          { share, saved: before, level },
          ...share.children.flatMap((child, at) => linesOf(child, before.children[at], level + 1)),
        ]
      : [];
  const lines = table.items.flatMap((at) => linesOf(shares[at], saved[at], 0));
  const onDraft = (role: string, text: string): void => {
    const next = new Map(drafts).set(role, text);
    const line = lines.find(({ share }) => share.label === role);
    if (text === String(line?.saved.weight)) next.delete(role);
    setDrafts(next);
  };
  const resources = view.resources.map((name) => ({
    value: name === "cpu" ? "" : name,
    label: resourceLabel(name),
  }));
  const title = `${resourceLabel(resource)} by role${shares.length > ROLES_CHARTED ? `, for the ${ROLES_CHARTED} that hold most` : ""}`;
  return (
    <Page
      title="Shares"
      lead={<Lead view={view} shares={shares} />}
      actions={<Choice address={address} name="resource" label="Resource" options={resources} />}
    >
      <Card title={title} aside={SHARES_LEGEND}>
        <SharesChart resource={resource} shares={charted(shares)} />
      </Card>
      <Card>
        <Toolbar cluster={cluster} list="shares" address={address}>
          <SearchBox address={address} label="Search roles" />
          <p className="px-2 text-xs text-muted">
            Type a weight to try it. Figures take {resourceNoun(resource)} to be what roles compete
            for, after guarantees, reservations and limits.
          </p>
        </Toolbar>
        <SharesTable
          address={address}
          resource={resource}
          lines={lines}
          drafts={drafts}
          onDraft={onDraft}
        />
        <Pager address={address} table={table} />
      </Card>
      {drafts.size > 0 && (
        <SaveBar cluster={cluster} drafts={drafts} onDone={() => setDrafts(new Map())} />
      )}
    </Page>
  );
}

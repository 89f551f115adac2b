"use client";

import { type ReactNode, useState } from "react";
import { counted, describeAmount, formatAmount } from "@/lib/model/format";
import { resourceLabel, resourceNoun } from "@/lib/model/resources";
import { OTHERS } from "@/lib/model/sight";
import type { SharesView } from "@/lib/views/pages/shares";
import { OpenForm } from "../forms/sheet-context";
import { useCaller } from "../shell/caller-context";
import type { ViewProps } from "../table/address";
import { Choice, SearchBox } from "../table/controls";
import { Pager } from "../table/pager";
import { Toolbar } from "../table/toolbar";
import { Button } from "../ui/button";
import { Card, Empty, Page } from "../ui/page";
import { allot, type Drafts, readWeight, type Share } from "./allot";
import { ROLES_CHARTED, SHARES_LEGEND, SharesChart } from "./shares-chart";
import { type ShareLine, SharesTable } from "./shares-table";
import { describeTrial } from "./words";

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
    const isRest = first?.label === OTHERS;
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
            Only <b>{isRest ? "other teams" : first.label}</b> {isRest ? "compete" : "competes"} for
            more {resourceNoun(resource)} than {isRest ? "they are" : "it is"} due{among}.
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
      <b>{counted(contesting.length, "role")}</b> compete for more {resourceNoun(resource)} than
      they are due
      {among}, so weights decide. Of these, <b>{first.label}</b> is due the most,{" "}
      <b>{formatAmount(resource, first.today)}</b>, and holds{" "}
      {formatAmount(resource, first.holding)}.
    </>
  );
}

interface SaveBarProps {
  drafts: Drafts;
  /** Of the weight that was typed last. */
  trial: string | undefined;
  onDiscard: () => void;
  onSaved: () => void;
}

function SaveBar({ drafts, trial, onDiscard, onSaved }: SaveBarProps): ReactNode {
  const [unreadable] = [...drafts].find(([, text]) => readWeight(text) === undefined) ?? [];
  const weights = [...drafts].map(([role, text]) => ({
    role,
    weight: text.trim() === "" ? null : (readWeight(text) ?? null),
  }));
  return (
    <div
      role="group"
      aria-label="Weights not saved"
      className="sticky bottom-4 z-20 flex flex-wrap items-center gap-2 rounded-lg border border-edge bg-surface px-4 py-2.5 shadow-lg"
    >
      <p aria-live="polite" className="flex-1 basis-80 wrap-anywhere">
        {unreadable === undefined ? (
          <>
            <span className="font-medium">{counted(drafts.size, "weight")} not saved.</span> {trial}
          </>
        ) : (
          <span className="text-danger">The weight of {unreadable} must be a number above 0.</span>
        )}
      </p>
      <Button onClick={onDiscard}>Discard</Button>
      <OpenForm
        variant="primary"
        disabled={unreadable !== undefined}
        opens={{ form: "weights", props: { weights, onSaved } }}
      >
        Preview and save
      </OpenForm>
    </div>
  );
}

export function Shares({ cluster, address, view }: ViewProps<SharesView>): ReactNode {
  const { resource, rows, pool, table } = view;
  const [drafts, setDrafts] = useState<Drafts>(new Map());
  const [rowsSeen, setRowsSeen] = useState(rows);
  const [isSaved, setIsSaved] = useState(false);
  const { sight } = useCaller().access;
  if (rowsSeen !== rows) {
    setRowsSeen(rows);
    // Not before the saved weights have arrived, or the old ones would show for a moment.
    if (isSaved) setDrafts(new Map());
    setIsSaved(false);
  }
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
    // The one typed last goes last.
    const next = new Map([...drafts].filter(([other]) => other !== role)).set(role, text);
    const line = lines.find(({ share }) => share.label === role);
    if (text === String(line?.saved.weight)) next.delete(role);
    setDrafts(next);
  };
  const tried = lines.find(({ share }) => share.label === [...drafts.keys()].at(-1));
  const trial = tried && describeTrial(resource, tried.share, tried.saved, sight);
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
        <SaveBar
          onSaved={() => setIsSaved(true)}
          drafts={drafts}
          trial={trial}
          onDiscard={() => setDrafts(new Map())}
        />
      )}
    </Page>
  );
}

"use client";

import clsx from "clsx";
import { Pencil } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Scenario } from "@/lib/engine/replay/presets";
import { formatPercent } from "@/lib/model/format";
import { queryString } from "@/lib/model/paths";
import type { Preset } from "@/lib/model/replay";
import { Diagnostics } from "../import/understood";
import { NoNodes } from "../nodes/no-nodes";
import { useCluster } from "../shell/cluster-context";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { Card, Page } from "../ui/page";
import { draftOf, type Source, SOURCES } from "./draft";
import { Editor } from "./editor";
import { Results } from "./results";
import { type Run, useReplay } from "./use-replay";
import { Verdict } from "./verdict";

const SOURCE_WORDS: Record<Source, { name: string; hint: string }> = {
  spark: { name: "Spark tiers", hint: "Weights 1, 2 and 3, with and without a quota on high" },
  jenkins: {
    name: "Jenkins bursts",
    hint: "Agents come in bursts, and the quota is raised on the way",
  },
  own: { name: "Own demand", hint: "Describe the jobs, and the two policies to compare" },
  file: { name: "CSV file", hint: "A log of real jobs, with their times" },
};

function Sources({
  chosen,
  onChoose,
}: {
  chosen: Source;
  onChoose: (source: Source) => void;
}): ReactNode {
  return (
    <div
      role="radiogroup"
      aria-label="Source of demand"
      className="grid grid-cols-2 gap-2 xl:grid-cols-4"
    >
      {SOURCES.map((source) => (
        <label
          key={source}
          className={clsx(
            "flex cursor-pointer items-start gap-2.5 rounded-lg border px-3 py-2",
            source === chosen ? "border-accent bg-accent-soft" : "bg-surface hover:bg-sunken",
          )}
        >
          <input
            type="radio"
            name="source"
            className="mt-0.5"
            checked={source === chosen}
            onChange={() => onChoose(source)}
          />
          <span>
            <span className="block font-medium">{SOURCE_WORDS[source].name}</span>
            <span className="block text-xs text-muted max-sm:sr-only">
              {SOURCE_WORDS[source].hint}
            </span>
          </span>
        </label>
      ))}
    </div>
  );
}

function Progress({ progress, onCancel }: { progress: number; onCancel: () => void }): ReactNode {
  return (
    <Card className="flex items-center gap-4 px-4 py-3">
      <div
        role="progressbar"
        aria-label="Replaying"
        aria-valuenow={Math.round(100 * progress)}
        className="h-1.5 flex-1 overflow-hidden rounded-full bg-track"
      >
        <div
          className="h-full bg-accent transition-[width]"
          style={{ width: `${100 * progress}%` }}
        />
      </div>
      <span className="w-10 text-right">{formatPercent(progress)}</span>
      <Button onClick={onCancel}>Cancel</Button>
    </Card>
  );
}

interface ReplayProps {
  presets: Readonly<Record<Preset, Scenario>>;
  /** The source that the address names. */
  asked: unknown;
}

function Workbench({ presets, asked }: ReplayProps): ReactNode {
  const { id, revision } = useCluster();
  const opening = (source: Source): { fresh: Run; runsAtOnce: boolean } => {
    const scenario = source === "own" || source === "file" ? undefined : presets[source];
    return { fresh: { draft: draftOf(source, scenario) }, runsAtOnce: scenario !== undefined };
  };
  const [first] = useState(() => opening(SOURCES.find((source) => source === asked) ?? "spark"));
  const [drafts, setDrafts] = useState({ [first.fresh.draft.source]: first.fresh.draft });
  const [source, setSource] = useState(first.fresh.draft.source);
  const [run, setRun] = useState(first.runsAtOnce ? first.fresh : undefined);
  const [wasCancelled, setCancelled] = useState(false);
  const { progress, result, fault } = useReplay(id, run);
  const form = useRef<HTMLFormElement>(null);
  const draft = drafts[source] ?? first.fresh.draft;

  useEffect(() => {
    if (fault) form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [fault]);

  const start = (next: Run | undefined): void => {
    setRun(next);
    setCancelled(false);
    window.scrollTo({ top: 0 });
  };
  /** Each source keeps what was typed under it. A chosen file goes with its input. */
  const choose = (next: Source): void => {
    const { fresh, runsAtOnce } = opening(next);
    const kept = { ...(drafts[next] ?? fresh.draft), file: undefined };
    setDrafts({ ...drafts, [next]: kept });
    setSource(next);
    start(runsAtOnce ? { draft: kept } : undefined);
    history.replaceState(null, "", queryString({ demand: next }));
  };
  const edit = (): void => {
    form.current?.scrollIntoView();
    form.current?.querySelector("input")?.focus({ preventScroll: true });
  };

  const lead = result ? (
    <Verdict result={result} />
  ) : progress !== undefined ? (
    "Running the same demand under both policies. Nothing real changes."
  ) : fault ? (
    "The replay could not be run."
  ) : wasCancelled ? (
    "The replay was cancelled."
  ) : (
    "Run the same demand under two policies, and see who waits. Nothing real changes."
  );
  const isEdited = run !== undefined && run.draft !== draft;
  const diagnostics = (result ?? fault)?.diagnostics ?? [];

  return (
    <Page
      title="Replay"
      lead={<span aria-live="polite">{lead}</span>}
      actions={
        result && (
          <Button onClick={edit}>
            <Pencil /> Edit demand and policies
          </Button>
        )
      }
    >
      <Sources chosen={source} onChoose={choose} />
      {progress !== undefined && (
        <Progress
          progress={progress}
          onCancel={() => {
            setRun(undefined);
            setCancelled(true);
          }}
        />
      )}
      {fault && <ErrorNotice>{fault.message}</ErrorNotice>}
      {result && <Results result={result} />}
      {diagnostics.length > 0 && (
        <Card title="How the file was read">
          <Diagnostics diagnostics={diagnostics} />
        </Card>
      )}
      <Editor
        ref={form}
        draft={draft}
        fault={fault}
        onChange={(next) => setDrafts({ ...drafts, [source]: next })}
        onRun={() => start({ draft })}
      />
      <p role="status" className="min-h-5 text-muted">
        {result &&
          (isEdited || result.revision < revision) &&
          `The ${isEdited ? "form" : "cluster"} has changed since the results above were made.`}
      </p>
    </Page>
  );
}

export function Replay(props: ReplayProps): ReactNode {
  const { id, counts } = useCluster();
  if (counts.nodes > 0) return <Workbench {...props} />;
  return (
    <Page title="Replay" lead="There is nothing to replay demand on.">
      <Card>
        <NoNodes cluster={id} />
      </Card>
    </Page>
  );
}

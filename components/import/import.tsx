"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { clusterPath } from "@/lib/model/paths";
import { describeEffects } from "../forms/api";
import { useSheets } from "../forms/sheet-context";
import { type Values, valuesOf } from "../forms/values";
import { useCluster } from "../shell/cluster-context";
import { Button, buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { ErrorNotice } from "../ui/notice";
import { Card, Page } from "../ui/page";
import { FilePicker } from "./file-picker";
import { ImportOptions, optionsFrom } from "./options";
import { Progress } from "./progress";
import { Diagnostics, FileCard, Totals } from "./understood";
import {
  type ChosenFile,
  type ImportPlan,
  type ImportReply,
  isExport,
  sendImport,
  type Stage,
} from "./upload";

const TYPING_PAUSE_MS = 400;

/** Where things stand for one plan. For any other plan, its trial has yet to begin. */
interface Attempt {
  readonly plan: ImportPlan;
  readonly applying: boolean;
  readonly stage?: Stage;
  readonly reply?: ImportReply;
}

/** Tries the plan whenever it changes, and gives the way to apply what the trial showed. */
function useImport(plan: ImportPlan): {
  attempt: Attempt;
  apply: (digest: string) => Promise<ImportReply>;
  retry: () => void;
} {
  const [attempt, setAttempt] = useState<Attempt>();
  const [retries, setRetries] = useState(0);
  useEffect(() => {
    if (plan.files.length === 0) return;
    const cancel = new AbortController();
    const report = (news: Partial<Attempt>): void => {
      if (!cancel.signal.aborted) setAttempt({ plan, applying: false, ...news });
    };
    const pause = setTimeout(() => {
      void sendImport(plan, { signal: cancel.signal }, (stage) => report({ stage })).then((reply) =>
        report({ reply }),
      );
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(pause);
      cancel.abort();
    };
  }, [plan, retries]);

  return {
    attempt: attempt?.plan === plan ? attempt : { plan, applying: false },
    apply: async (digest) => {
      const reply = await sendImport(plan, { digest }, (stage) =>
        setAttempt({ plan, applying: true, stage }),
      );
      setAttempt({ plan, applying: true, reply });
      return reply;
    },
    retry: () => {
      setAttempt(undefined);
      setRetries(retries + 1);
    },
  };
}

export function Import(): ReactNode {
  const { id } = useCluster();
  const router = useRouter();
  const { announce } = useSheets();
  const [files, setFiles] = useState<readonly ChosenFile[]>([]);
  const [values, setValues] = useState<Values>({});
  const hasExport = files.some(({ file }) => isExport(file));
  const plan = useMemo(
    () => ({ cluster: values.cluster || id, files, options: optionsFrom(values, hasExport) }),
    [id, files, values, hasExport],
  );
  const { attempt, apply, retry } = useImport(plan);
  const { applying, stage = "uploading", reply } = attempt;
  const { outcome, failure } = reply ?? {};
  const diagnostics = outcome?.diagnostics ?? failure?.diagnostics ?? [];
  const unusedColumns = (outcome?.files ?? []).flatMap(({ kind, columns }) =>
    columns.flatMap(({ header, meaning }) =>
      kind === "workloads" && meaning === null ? [header] : [],
    ),
  );

  const confirm = async (digest: string): Promise<void> => {
    const done = (await apply(digest)).outcome;
    if (!done) return;
    announce(`Imported. ${describeEffects(done.effects)}`.trim());
    router.refresh();
  };
  const next =
    outcome &&
    (applying ? (
      <Link href={clusterPath(plan.cluster)} className={buttonClass("primary")}>
        Open {outcome.cluster.name}
      </Link>
    ) : (
      <Button variant="primary" onClick={() => void confirm(outcome.digest)}>
        Import into {plan.cluster}
      </Button>
    ));

  return (
    <Page
      title="Import"
      lead="Load nodes, workloads, roles and reservations from your spreadsheets. You see what was understood before anything changes."
    >
      <Card>
        <fieldset disabled={applying && !reply} className="min-w-0">
          <FilePicker files={files} onChange={setFiles} />
          <form
            autoComplete="off"
            onChange={({ currentTarget }) => setValues(valuesOf(currentTarget))}
            onSubmit={(event) => event.preventDefault()}
          >
            <ImportOptions
              target={plan.cluster}
              unusedColumns={[...new Set(unusedColumns)]}
              hasExport={hasExport}
            />
          </form>
        </fieldset>
      </Card>
      {files.length > 0 && !reply && (
        <Card className="p-4">
          <Progress stage={stage} applying={applying} />
        </Card>
      )}
      {failure && (
        <Card
          title="This cannot be imported yet"
          aside={<Button onClick={retry}>Try again</Button>}
        >
          <div className="px-4 pb-4">
            <ErrorNotice>{failure.error.message}</ErrorNotice>
          </div>
          {diagnostics.length > 1 && <Diagnostics diagnostics={diagnostics} />}
        </Card>
      )}
      {outcome && (
        <>
          <Card
            title={
              applying
                ? `Imported: ${outcome.cluster.name} now has`
                : `After this import, ${outcome.cluster.name} would have`
            }
            aside={next}
          >
            <Totals cluster={outcome.cluster} />
            {describeEffects(outcome.effects) && (
              <p className="px-4 pb-4 text-muted">
                Its effects: {describeEffects(outcome.effects)}
              </p>
            )}
            <Diagnostics diagnostics={diagnostics} />
          </Card>
          <div className="grid items-start gap-5 xl:grid-cols-2">
            {outcome.files.map((reading) => (
              <FileCard
                key={reading.file}
                reading={reading}
                removes={"removeMissing" in plan.options}
              />
            ))}
          </div>
        </>
      )}
    </Page>
  );
}

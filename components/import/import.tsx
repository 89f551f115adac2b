"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useMemo, useState } from "react";
import { clusterPath } from "@/lib/model/paths";
import { useSheets } from "../forms/sheet-context";
import { type Values, valuesOf } from "../forms/values";
import { useCluster } from "../shell/cluster-context";
import { Button, buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { ErrorNotice } from "../ui/notice";
import { Card, Page } from "../ui/page";
import type { ChosenFile } from "./choose";
import { FilePicker } from "./file-picker";
import { KubernetesCard } from "./kubernetes-card";
import { ImportOptions, optionsFrom } from "./options";
import { effectsOf, Outcome } from "./outcome";
import { NO_CHOICES, parameterOptions, Parameters } from "./parameters";
import { Progress } from "./progress";
import { Diagnostics } from "./understood";
import { useImport } from "./use-import";

/** How the API asks for what is a check box here. */
const REPLACE_OPTION = "give the option replace=true";

export function Import(): ReactNode {
  const { id } = useCluster();
  const router = useRouter();
  const { announce } = useSheets();
  const [files, setFiles] = useState<readonly ChosenFile[]>([]);
  const [values, setValues] = useState<Values>({});
  const [choices, setChoices] = useState(NO_CHOICES);
  const hasJson = files.some(({ kind }) => kind === "other-json");
  const hasDump = files.some(({ kind }) => kind === "kubernetes");
  const isWhole = hasDump || files.some(({ kind }) => kind === "export");
  const mayReplace = hasJson || isWhole;
  const hasTables = files.length === 0 || files.some(({ kind }) => kind === "text");
  const plan = useMemo(
    () => ({
      cluster: values.cluster || id,
      files,
      options: { ...optionsFrom(values, mayReplace), ...parameterOptions(choices) },
    }),
    [id, files, values, mayReplace, choices],
  );
  const { attempt, apply, retry, fabric } = useImport(plan);
  const { applying, stage = "uploading", reply } = attempt;
  const { outcome, failure } = reply ?? {};
  const diagnostics = failure?.diagnostics ?? [];
  const unusedColumns = (outcome?.files ?? []).flatMap(({ kind, columns }) =>
    columns.flatMap(({ header, meaning }) =>
      kind === "workloads" && meaning === null ? [header] : [],
    ),
  );

  const mustPick = (fabric?.parameterFiles.length ?? 0) > 1 && !choices.file;
  // The page asks that question itself, so it is no fault to show.
  const onlyAsks =
    mustPick &&
    diagnostics.length > 0 &&
    diagnostics
      .filter(({ severity }) => severity === "error")
      .every(({ message }) => message.includes("parameterFile"));

  const needsReplace = failure?.error.message.includes(REPLACE_OPTION) ?? false;
  // Remembered, so that the fields stay put while the next trial runs.
  const [wholeFiles, setWholeFiles] = useState<readonly ChosenFile[]>();
  if ((needsReplace || outcome?.snapshot) && wholeFiles !== files) setWholeFiles(files);
  const onlyWhole = wholeFiles === files || isWhole;

  const confirm = async (digest: string): Promise<void> => {
    const done = (await apply(digest)).outcome;
    if (!done) return;
    announce(`Imported. ${effectsOf(done)}`.trim());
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
      lead="Load nodes, workloads, roles and reservations from your spreadsheets, or from the files of Kubernetes, Service Fabric, Mesos or Marathon. You see what was understood before anything changes."
    >
      <Card>
        <fieldset disabled={applying && !reply} className="min-w-0">
          <FilePicker
            files={files}
            onChange={(change) => {
              setFiles(change);
              setChoices(NO_CHOICES);
            }}
          />
          <form
            autoComplete="off"
            onChange={({ currentTarget }) => setValues(valuesOf(currentTarget))}
            onSubmit={(event) => event.preventDefault()}
          >
            <ImportOptions
              target={plan.cluster}
              unusedColumns={[...new Set(unusedColumns)]}
              values={values}
              holds={{
                whole: mayReplace && !outcome?.marathon,
                onlyWhole,
                apps: hasJson && !onlyWhole,
                tables: hasTables,
                dump: hasDump,
                application: fabric?.application !== undefined,
                // A size that is still sent must stay within reach.
                clusterFile:
                  fabric?.cluster !== undefined || (!hasTables && "machine" in plan.options),
              }}
            />
          </form>
          {fabric && <Parameters reading={fabric} choices={choices} onChange={setChoices} />}
        </fieldset>
      </Card>
      {files.length === 0 && <KubernetesCard />}
      {files.length > 0 && !reply && (
        <Card className="p-4">
          <Progress stage={stage} applying={applying} />
        </Card>
      )}
      {failure && !onlyAsks && (
        <Card
          title="This cannot be imported yet"
          aside={<Button onClick={retry}>Try again</Button>}
        >
          <div className="px-4 pb-4">
            <ErrorNotice>
              {failure.error.message.replace(
                REPLACE_OPTION,
                'tick "Replace all that the cluster holds"',
              )}
            </ErrorNotice>
          </div>
          {diagnostics.length > 1 && <Diagnostics diagnostics={diagnostics} />}
        </Card>
      )}
      {outcome && (
        <Outcome
          outcome={outcome}
          isApplied={applying}
          removes={"removeMissing" in plan.options}
          next={next}
        />
      )}
    </Page>
  );
}

import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import type { Command } from "commander";
import { counted, formatNumber } from "@/lib/model/format";
import type { Diagnostic } from "@/lib/model/imports";
import { PROGRESS_TYPE, WRITE_STAGES, type WriteStage } from "@/lib/model/progress";
import type { Failure, ImportOutcome } from "@/lib/views/api/schemas";
import { ApiRefusal, Client } from "./client";
import { CommandFailure, EXIT } from "./failure";
import { addFlags, examples, writeFlags } from "./flags";
import { type ImportFlags, importFlags, type Upload, uploadOf } from "./import-form";
import { failWrite, outcomeLines } from "./outcome";
import { note, print, printLines } from "./output";
import { printableJson } from "./printable";
import { formatBytes, withProgress } from "./progress";

type Message = { stage: WriteStage } | { status: number; body: ImportOutcome | Failure };

const PREFIXES = { error: "", warning: "warning: ", info: "note: " };

/** The server speaks of its options, which here are flags. */
function withFlags(message: string): string {
  return message.replace(
    /\bthe option (\w+)/gi,
    (words, option: string) => flagFor(option) ?? words,
  );
}

function flagFor(option: string | undefined): string | undefined {
  return importFlags().find((one) => one.attributeName() === option)?.long;
}

function diagnosticLines(diagnostics: readonly Diagnostic[], { pathOf }: Upload): string[] {
  return diagnostics.map(({ severity, file, line, message }) => {
    const place = line === undefined ? pathOf(file) : `${pathOf(file)}:${line}`;
    return `${place}: ${PREFIXES[severity]}${withFlags(message)}`;
  });
}

function refusalLines({ error, diagnostics }: Failure, upload: Upload): string[] {
  if (diagnostics) return [...diagnosticLines(diagnostics, upload), "Nothing was imported."];
  const [option] = error.field?.split(".") ?? [];
  const flag = flagFor(option);
  if (flag) return [`${flag}: ${error.detail}`];
  return [error.message.replace("the option replace=true", "--replace")];
}

function resultLine({ cluster }: ImportOutcome): string {
  const { nodes, workloads, running, pending } = cluster.counts;
  return `Result: ${counted(nodes, "node")}, ${counted(workloads, "workload")}, ${counted(running, "task")} running, ${formatNumber(pending)} pending`;
}

/** Reads the stages as they come, and then the reply. */
export async function followImport(
  client: Client,
  reply: Response,
  onStage: (stage: WriteStage) => void,
): Promise<ImportOutcome> {
  const input = Readable.from(client.stream(reply, PROGRESS_TYPE));
  for await (const line of createInterface({ input })) {
    const message: Message = JSON.parse(line);
    if ("stage" in message) onStage(message.stage);
    else if ("error" in message.body) throw new ApiRefusal(message.status, message.body);
    else return message.body;
  }
  throw client.lost(new Error("it ended before the import did"));
}

async function importFiles(files: string[], flags: ImportFlags): Promise<void> {
  const client = new Client(flags);
  const upload = await uploadOf(files, flags);
  if (upload.diagnostics.some(({ severity }) => severity === "error")) {
    const { diagnostics } = upload;
    const message = diagnostics[0]?.message ?? "";
    if (flags.json)
      await print(
        printableJson({ error: { code: "invalid", message, detail: message }, diagnostics }),
      );
    throw new CommandFailure(
      EXIT.invalid,
      ...diagnosticLines(diagnostics, upload),
      "Nothing was imported.",
    );
  }
  const cluster = await client.cluster();
  const { dryRun = false } = flags;
  const stages = WRITE_STAGES.length - (dryRun ? 1 : 0);

  const outcome = await withProgress(`Sending ${formatBytes(upload.bytes)}`, async (tell) => {
    const headers = { accept: PROGRESS_TYPE };
    const reply = await client.write(cluster, "imports", flags, upload.form, headers);
    return followImport(client, reply, (stage) =>
      tell(`Step ${WRITE_STAGES.indexOf(stage) + 1} of ${stages}: ${stage}`),
    );
  }).catch((error: unknown) =>
    failWrite(error, cluster, flags, (refusal) => refusalLines(refusal, upload)),
  );
  const diagnostics = [...upload.diagnostics, ...outcome.diagnostics];
  note(diagnosticLines(diagnostics, upload));
  // A snapshot's tasks were running before it came.
  const told = outcome.snapshot
    ? { ...outcome, effects: { started: [], stopped: [], moved: [] } }
    : outcome;
  if (flags.json) await print(printableJson({ ...outcome, diagnostics }));
  else await printLines([resultLine(outcome), ...outcomeLines(told, cluster, dryRun)]);
}

export function addImport(program: Command): void {
  addFlags(program.command("import"), [...importFlags(), ...writeFlags()])
    .summary("import CSV files, a platform's own files or an export, all or nothing")
    .description(
      "Import files into a cluster, all or nothing. A --cluster that does not exist is created.",
    )
    .argument("[files...]", "files known by their content, or a folder; - for standard input")
    .addHelpText(
      "after",
      examples(
        "apportion import --cluster prod --nodes nodes.csv --workloads jobs.csv --dry-run",
        "apportion import --cluster prod --workloads jobs.csv --role-column team",
        "apportion import --cluster prod ClusterManifest.xml --machine cpu=8,memory=32GiB",
        "apportion import --cluster prod ./Shop --parameter-file Cloud.xml --role shop",
        "apportion import --cluster dcos state.json slaves.json roles.json",
        "apportion import --cluster k8s cluster.json --nest-under team",
        "apportion import --cluster staging prod.json --replace",
      ),
    )
    .action(importFiles);
}

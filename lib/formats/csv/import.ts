/** CSV files to the commands that make a cluster match them. docs/csv.md describes the files. */
import { amountsField, roleField } from "@/lib/model/fields";
import { counted, formatNumber } from "@/lib/model/format";
import { type ColumnReading, CSV_KINDS, type CsvKind, type FileReading } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import type { ClusterRecords } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { type FileReport, quoted, Report } from "../report";
import { Batch, type Named } from "./batch";
import { checkColumns, describeColumns } from "./column-checks";
import { findConventions } from "./conventions";
import { nodePlanner } from "./nodes";
import { indexBy, type NodeCheck, type Planner } from "./planner";
import { checkPlausibility } from "./plausibility";
import { recordRows } from "./record-rows";
import { reservationPlanner } from "./reservations";
import { warnOfSimilarRoles } from "./role-spellings";
import { rolePlanner } from "./roles";
import { Sheet } from "./sheet";
import { readTable, type RowBudget } from "./table";
import type { CsvImport, CsvOptions, UploadedFile } from "./types";
import { workloadPlanner } from "./workloads";

export type { CsvImport, CsvOptions, SourcedCommand, UploadedFile } from "./types";

interface OpenedFile {
  readonly sheet: Sheet;
  readonly columns: readonly ColumnReading[];
}

function checkOptions({ role, machine }: CsvOptions, report: FileReport): void {
  const results = {
    role: roleField.optional().safeParse(role),
    machine: amountsField.optional().safeParse(machine),
  };
  for (const [option, { error }] of Object.entries(results)) {
    for (const { message } of error?.issues ?? []) report.error(`The option ${option}: ${message}`);
  }
}

function* openFile(
  file: UploadedFile,
  options: CsvOptions,
  budget: RowBudget,
  report: FileReport,
): Steps<OpenedFile | undefined> {
  const whole = yield* readTable(file, options, budget, report);
  if (!whole || !checkColumns(whole, options)) return undefined;
  const table = { ...whole, rows: yield* recordRows(whole) };
  const columns = yield* describeColumns(table);
  const sheet = new Sheet(table, yield* findConventions(table, options));
  yield* checkPlausibility(sheet);
  return { sheet, columns };
}

function plannerFor(
  kind: CsvKind,
  existing: ClusterRecords | undefined,
  options: CsvOptions,
  checkNode: NodeCheck,
): Steps<Planner> {
  const { nodes = [], roles = [], reservations = [], workloads = [], tasks = [] } = existing ?? {};
  switch (kind) {
    case "nodes":
      return nodePlanner(nodes, options);
    case "roles":
      return rolePlanner(roles);
    case "reservations":
      return reservationPlanner(reservations, options, checkNode);
    case "workloads":
      return workloadPlanner(workloads, tasks, options, checkNode);
  }
}

function summary(
  { kind, rows, added, changed, unchanged, missing }: FileReading,
  options: CsvOptions,
): string {
  const parts = Object.entries({ added, changed, unchanged, missing }).map(
    ([outcome, { count }]) => `${formatNumber(count)} ${outcome}`,
  );
  const fate = missing.count === 0 ? "" : options.removeMissing ? " and removed" : " and kept";
  return `${counted(rows, kind.slice(0, -1))}: ${parts.join(", ")}${fate}`;
}

/** Bad input never throws: it gives an error among the diagnostics, and no commands. */
export function* readCsvImport(
  files: readonly UploadedFile[],
  options: CsvOptions,
  existing: ClusterRecords | undefined,
): Steps<CsvImport> {
  const report = new Report();
  checkOptions(options, report.about(files[0]?.name ?? ""));
  if (report.failed) return { commands: [], diagnostics: report.diagnostics(), readings: [] };

  const budget: RowBudget = { left: LIMITS.rowsPerImport };
  const opened: OpenedFile[] = [];
  let nodesAreKnown = true;
  for (const file of files) {
    const result = yield* openFile(file, options, budget, report.about(file.name));
    if (budget.left < 0) return { commands: [], diagnostics: report.diagnostics(), readings: [] };
    if (result) opened.push(result);
    else if ((file.kind ?? "nodes") === "nodes") nodesAreKnown = false;
  }

  const namedNodes: Named = new Map();
  const clusterNodes = yield* indexBy(existing?.nodes ?? [], ({ name }) => name);
  const removesNodes =
    options.removeMissing && opened.some(({ sheet }) => sheet.table.kind === "nodes");
  const checkNode: NodeCheck = (node) => {
    // After an unreadable file of nodes, every row that names one would repeat that file's error.
    if (!nodesAreKnown || namedNodes.has(node)) return undefined;
    if (!clusterNodes.has(node))
      return `There is no node ${quoted(node)} in the cluster or the import`;
    return removesNodes ? `This import removes the node ${quoted(node)}, as missing` : undefined;
  };

  const batch = new Batch();
  const readings: FileReading[] = [];
  for (const kind of CSV_KINDS) {
    const ofKind = opened.filter(({ sheet }) => sheet.table.kind === kind);
    if (ofKind.length === 0) continue;
    const planner = yield* plannerFor(kind, existing, options, checkNode);
    const named: Named = kind === "nodes" ? namedNodes : new Map();
    for (const [at, { sheet, columns }] of ofKind.entries()) {
      const { file, rows } = sheet.table;
      const tallies = yield* batch.addRows(sheet, planner, named);
      if (at === ofKind.length - 1) {
        yield* batch.addMissing(planner, named, file, tallies, options.removeMissing ?? false);
      }
      readings.push({ file, kind, rows: rows.length, columns, ...tallies });
    }
  }

  if (report.failed) return { commands: [], diagnostics: report.diagnostics(), readings };
  const commands = batch.commands();
  yield* warnOfSimilarRoles(commands, existing, report);
  for (const reading of readings) report.about(reading.file).info(summary(reading, options));
  return { commands, diagnostics: report.diagnostics(), readings };
}

/** CSV files to the commands that make a cluster match them. docs/csv.md describes the files. */
import { counted } from "@/lib/model/format";
import { type ColumnReading, CSV_KINDS, type CsvKind, type FileReading } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import type { ClusterRecords } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import type { Tallies } from "../commands";
import { checkOptions } from "../options";
import { type FileReport, quoted, Report } from "../report";
import { Batch, type Named } from "./batch";
import { checkColumns, describeColumns } from "./column-checks";
import { findConventions } from "./conventions";
import { missingAmong } from "./missing";
import { nodePlanner } from "./nodes";
import { indexBy, type NodeCheck, type Planner } from "./planner";
import { checkPlausibility } from "./plausibility";
import { withRecordRows } from "./record-rows";
import { reservationPlanner } from "./reservations";
import { warnOfSimilarRoles } from "./role-spellings";
import { rolePlanner } from "./roles";
import { Sheet } from "./sheet";
import { readTable, type RowBudget } from "./table";
import type { CsvImport, CsvOptions } from "./types";
import type { UploadedFile } from "../upload";
import { workloadPlanner } from "./workloads";

export type { CsvImport, CsvOptions } from "./types";

interface OpenedFile {
  readonly sheet: Sheet;
  readonly columns: readonly ColumnReading[];
}

function* openFile(
  file: UploadedFile,
  options: CsvOptions,
  budget: RowBudget,
  report: FileReport,
): Steps<OpenedFile | undefined> {
  const whole = yield* readTable(file, options, budget, report);
  if (!whole || !checkColumns(whole, options)) return undefined;
  const table = yield* withRecordRows(whole);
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
      return nodePlanner(nodes, existing?.cluster.nodeTypes ?? [], options);
    case "roles":
      return rolePlanner(roles);
    case "reservations":
      return reservationPlanner(reservations, options, checkNode);
    case "workloads":
      return workloadPlanner(workloads, tasks, options, checkNode);
  }
}

/** Bad input never throws: it gives an error among the diagnostics, and no commands. */
export function* readCsvImport(
  files: readonly UploadedFile[],
  options: CsvOptions,
  existing: ClusterRecords | undefined,
): Steps<CsvImport> {
  const report = new Report();
  const { role, machine, removeMissing = false } = options;
  checkOptions({ role, machine }, report.about(files[0]?.name ?? ""));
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
  const removedNodes = new Set<string>();
  const checkNode: NodeCheck = (node) => {
    // After an unreadable file of nodes, every row that names one would repeat that file's error.
    if (!nodesAreKnown || namedNodes.has(node)) return undefined;
    if (!clusterNodes.has(node))
      return `There is no node ${quoted(node)} in the cluster or the import`;
    return removedNodes.has(node)
      ? `This import removes the node ${quoted(node)}, as missing`
      : undefined;
  };

  const batch = new Batch();
  const tallied: [OpenedFile, Tallies][] = [];
  for (const kind of CSV_KINDS) {
    const ofKind = opened.filter(({ sheet }) => sheet.table.kind === kind);
    if (ofKind.length === 0) continue;
    const planner = yield* plannerFor(kind, existing, options, checkNode);
    const named: Named = kind === "nodes" ? namedNodes : new Map();
    for (const file of ofKind)
      tallied.push([file, yield* batch.addRows(file.sheet, planner, named)]);

    // What is missing from all the files of a kind is told of the last.
    const [{ sheet: last }, tallies] = tallied.at(-1) as [OpenedFile, Tallies];
    const unnamed = planner.missing((name) => named.has(name));
    const sheets = ofKind.map(({ sheet }) => sheet);
    const missing = yield* missingAmong(unnamed, sheets, removeMissing);
    yield* pace(missing, ({ name }) => tallies.add("missing", name));
    if (!removeMissing) continue;
    yield* batch.addRemovals(missing, last.table.file);
    if (kind === "nodes") yield* pace(missing, ({ name }) => removedNodes.add(name));
  }

  const readings = tallied.map(([{ sheet, columns }, { counts }]): FileReading => {
    const { file, kind, rows } = sheet.table;
    return { file, kind, rows: rows.length, columns, ...counts };
  });
  if (report.failed) return { commands: [], diagnostics: report.diagnostics(), readings };
  const commands = batch.commands();
  yield* warnOfSimilarRoles(commands, existing, report);
  for (const [{ sheet }, tallies] of tallied) {
    const { kind, rows, report: note } = sheet.table;
    note.info(`${counted(rows.length, kind.slice(0, -1))}: ${tallies.summary(removeMissing)}`);
  }
  return { commands, diagnostics: report.diagnostics(), readings };
}

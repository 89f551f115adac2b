/** A log of jobs with their times, as the demand of a replay. docs/replay.md describes the file. */
import { counted, formatNumber, listed } from "@/lib/model/format";
import type { Diagnostic } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import { EVERY_NODE } from "@/lib/model/records";
import type { Ask, Job } from "@/lib/model/replay";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { DAY } from "@/lib/model/spans";
import { pace, type Steps } from "@/lib/model/steps";
import { parseTolerations } from "@/lib/model/taints";
import { type FileReport, quoted, Report } from "../report";
import { parseReplicas } from "./cells";
import { checkColumns, columnName, describeColumns } from "./column-checks";
import { type Column, columnsOf, targetOf } from "./columns";
import { findConventions } from "./conventions";
import { parseDate } from "./dates";
import { unlessEmpty } from "./planner";
import { checkPlausibility } from "./plausibility";
import { withRecordRows } from "./record-rows";
import { RowReader } from "./row-reader";
import { Sheet } from "./sheet";
import { readTable, type Table } from "./table";
import {
  bindTimeColumns,
  type Moment,
  parseLength,
  parseMoment,
  type TimeField,
  timeHeader,
} from "./time-columns";
import type { CsvOptions } from "./types";
import type { UploadedFile } from "../upload";
import { unlessNone } from "./words";

export type DemandOptions = Pick<CsvOptions, "role" | "roleColumn" | "decimal" | "dateOrder">;

const ARRIVAL = {
  name: "arrival",
  matches: (header: string) => ["arrival", "start"].includes(timeHeader(header)?.field ?? ""),
};

/** A replay chooses the nodes itself, by requests alone, and ends each task by itself. */
function unlessReplayed(column: Column): Column {
  const isIdle = /^(node|apart|partitions|limits\..*)$/.test(targetOf(column) ?? "");
  return isIdle ? { type: "unused", index: column.index, header: column.header } : column;
}

function hasNeededColumns({ columns, report, headerLine }: Table): boolean {
  const targets = columns.map(targetOf);
  const problems = [
    !targets.includes("duration") &&
      !targets.includes("end") &&
      'There is no column "duration" or "end", to say how long each job runs',
    columnsOf(columns, "amount").length === 0 &&
      'There is no column of requests, such as "cpu" or "Memory (GiB)"',
  ].filter((problem) => problem !== false);
  for (const problem of problems) report.error(problem, headerLine);
  return problems.length === 0;
}

function* openSheet(
  file: UploadedFile,
  given: DemandOptions,
  report: FileReport,
): Steps<Sheet | undefined> {
  const options = { ...given, key: ARRIVAL };
  const budget = { left: LIMITS.rowsPerImport };
  const read = yield* readTable({ ...file, kind: "workloads" }, options, budget, report);
  if (!read) return undefined;
  const whole = { ...read, columns: bindTimeColumns(read.columns).map(unlessReplayed) };
  if (!checkColumns(whole, options) || !hasNeededColumns(whole)) return undefined;
  const table = yield* withRecordRows(whole);
  yield* describeColumns(table);
  const sheet = new Sheet(table, yield* findConventions(table, options));
  yield* checkPlausibility(sheet);
  return sheet;
}

class JobReader {
  private readonly units = new Map<string, number | undefined>();
  /** Equal asks are one object, by which a replay counts those that wait. */
  private readonly asks = new Map<string, Ask>();
  private firstForm: Moment["form"] | undefined;
  private tasks = 0;
  readonly jobs: Job[] = [];

  constructor(
    private readonly sheet: Sheet,
    private readonly role: string,
  ) {
    sheet.fields.forEach(({ header }, field) => this.units.set(field, timeHeader(header)?.unit));
  }

  get isTooLarge(): boolean {
    return this.jobs.length > LIMITS.replayJobs || this.tasks > LIMITS.replayTasks;
  }

  read(row: RowReader): void {
    const at = row.required("arrival") === undefined ? undefined : this.moment(row, "arrival");
    const duration = at === undefined ? undefined : this.duration(row, at);
    const replicas = row.value("replicas", parseReplicas) ?? 1;
    const put = row.command({
      type: "putWorkload",
      name: "job",
      replicas,
      role: row.text("role") ?? this.role,
      requests: row.amounts("requests"),
      ports: unlessEmpty(row.ports(undefined)),
      constraint: row.text("constraint"),
      tolerations: row.value("tolerations", unlessNone(parseTolerations)),
    });
    if (replicas === EVERY_NODE) return row.refuse("A job needs a number of tasks", "replicas");
    if (replicas > LIMITS.replayTasksPerJob) {
      row.refuse(
        `This is past the limit of ${counted(LIMITS.replayTasksPerJob, "task")} in a job`,
        "replicas",
      );
    }
    if (row.failed || !put || at === undefined || duration === undefined) return;
    if (replicas === 0) return this.say("A job with 0 replicas is left out", row);
    const { role = this.role, requests = {}, ports, constraint, tolerations } = put.command;
    const written = { role, requests, ports, constraint, tolerations };
    const key = JSON.stringify(written);
    const ask = this.asks.get(key) ?? written;
    this.asks.set(key, ask);
    this.tasks += replicas;
    this.jobs.push({ at, ask, durations: new Array<number>(replicas).fill(duration) });
  }

  private say(message: string, row: RowReader, severity: "info" | "warning" = "info"): void {
    this.sheet.sayOnce(severity, message, row.row.line);
  }

  private moment(row: RowReader, field: TimeField): number | undefined {
    const moment = row.value(field, (text, mark) =>
      parseMoment(text, mark, this.units.get(field), this.sheet.conventions.dateOrder),
    );
    if (!moment) return undefined;
    const first = (this.firstForm ??= moment.form);
    if (first === moment.form) return moment.time;
    if (first === "number" || moment.form === "number") {
      row.refuse("The file's times are dates in some cells and numbers in others", field);
      return undefined;
    }
    this.say(
      "Some times have a zone and some none. Those with none are read as UTC",
      row,
      "warning",
    );
    return moment.time;
  }

  private duration(row: RowReader, arrival: number): number | undefined {
    const { fields } = this.sheet;
    let length: number | undefined;
    if (fields.has("duration")) {
      const unit = this.units.get("duration");
      length = row.value("duration", (text, mark) => parseLength(text, mark, unit));
    } else {
      const [start, end] = [this.moment(row, "start"), this.moment(row, "end")];
      if (fields.has("start") && start === undefined && !row.failed) {
        this.say("A job with no start runs for the time from its arrival to its end", row);
      }
      length = end === undefined ? undefined : end - (start ?? arrival);
    }
    if (row.failed) return undefined;
    if (length === undefined) {
      this.say("A job with no duration or end runs until the replay is over", row, "warning");
      return Infinity;
    }
    const target = fields.has("duration") ? "duration" : "end";
    if (length < 0) row.refuse("The job ends before it starts", target);
    if (length > LIMITS.replayDays * DAY) row.refuse(pastTheDays("Its duration"), target);
    return length;
  }
}

function pastTheDays(what: string): string {
  return `${what} is past the limit of ${formatNumber(LIMITS.replayDays)} days`;
}

function noteBareUnits({ fields, table }: Sheet): void {
  const bare = [...fields.values()].filter(({ header, index }) => {
    const time = timeHeader(header);
    return (
      time && !time.unit && table.rows.some(({ cells }) => /^[\d.,]+$/.test(cells[index] ?? ""))
    );
  });
  if (bare.length === 0) return;
  const headers = listed(bare.map(({ header }) => quoted(header)));
  table.report.info(
    `Plain numbers under ${headers} are read as seconds. A header may name another unit, as in "duration (min)"`,
    table.headerLine,
  );
}

/** A spreadsheet may save a date as its count of days, or as 20310530, and either reads as seconds. */
function doubtArrivals({ fields, table: { rows, report } }: Sheet): void {
  const column = fields.get("arrival") as Column;
  const [first] = rows;
  if (!first || timeHeader(column.header)?.unit) return;
  const cells = rows.map((row) => row.cells[column.index] ?? "");
  const areDays = cells.every((cell) => /^[45]\d{4}([.,]\d+)?$/.test(cell));
  const areDates = cells.every((cell) => /^20\d{6}$/.test(cell) && parseDate(cell, undefined).ok);
  if (!areDays && !areDates) return;
  const fix = areDays
    ? 'a spreadsheet\'s dates. Add "(s)" to the header for seconds, or "(d)" for dates, which count days'
    : 'dates. Add "(s)" to the header for seconds, or write dates as 2031-05-30';
  report.error(
    `${columnName(column)}: ${quoted(cells[0] ?? "")} and the rest could be seconds or ${fix}`,
    first.line,
  );
}

function* readJobs(sheet: Sheet, role: string): Steps<Job[]> {
  const { rows, report, headerLine } = sheet.table;
  const reader = new JobReader(sheet, role);
  const lines: number[] = [];
  yield* pace(rows, (row) => {
    if (reader.isTooLarge) return;
    reader.read(new RowReader(sheet, row));
    lines[reader.jobs.length - 1] ??= row.line;
  });
  const { jobs } = reader;
  if (reader.isTooLarge) {
    const most = `${counted(LIMITS.replayJobs, "job")} or ${counted(LIMITS.replayTasks, "task")}`;
    report.error(`The file is past the limit of ${most} in a replay`, lines.at(-1));
  }
  const first = jobs.reduce((least, { at }) => Math.min(least, at), Infinity);
  const late = jobs.findIndex(({ at }) => at - first > LIMITS.replayDays * DAY);
  if (late >= 0) {
    const column = columnName(sheet.fields.get("arrival") as Column);
    const earliest = lines[jobs.findIndex(({ at }) => at === first)];
    const problem = pastTheDays(`The time since the arrival on line ${earliest}`);
    report.error(`${column}: ${problem}`, lines[late] ?? headerLine);
  }
  doubtArrivals(sheet);
  noteBareUnits(sheet);
  return jobs.map((job) => ({ ...job, at: job.at - first }));
}

/** The first arrival is at 0. Bad input never throws: it gives an error among the diagnostics, and no jobs. */
export function* readDemand(
  file: UploadedFile,
  options: DemandOptions,
): Steps<{ jobs: Job[]; diagnostics: Diagnostic[] }> {
  const report = new Report();
  const sheet = yield* openSheet(file, options, report.about(file.name));
  const jobs = sheet ? yield* readJobs(sheet, options.role ?? DEFAULT_ROLE) : [];
  if (jobs.length === 0 && !report.failed) report.about(file.name).error("The file has no jobs");
  return { jobs: report.failed ? [] : jobs, diagnostics: report.diagnostics() };
}

import { z } from "zod";
import { rounded, type Tally } from "@/lib/model/history";
import { compareText } from "@/lib/model/order";
import { compareResources, GOVERNED_RESOURCES, isBytes } from "@/lib/model/resources";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { countOf, waitAt } from "@/lib/model/waits";
import type { Cell } from "../listing";
import { isoMinute, type Period } from "./history";

const hours = z.record(z.string(), z.number());

const lineSchema = z.object({
  role: z.string(),
  requested: hours.describe(
    "Core-hours, GiB-hours of memory and disk, and unit-hours of the rest.",
  ),
  idleGuarantee: hours.describe("What it was guaranteed and did not request, in the same units."),
  hoursAtLimit: z.number(),
  started: z.int(),
  waitP50: z.number().optional().describe("In seconds, of the tasks that started."),
  waitP95: z.number().optional(),
});
export type ReportLine = z.output<typeof lineSchema>;

export const reportSchema = z
  .object({
    from: z.iso.datetime(),
    to: z.iso.datetime(),
    sampledHours: z.number().describe("The rest of the period is gaps, which count for nothing."),
    simulated: z.boolean().describe("Whether any of it is."),
    units: z.record(z.string(), z.string()).describe("By resource, the unit of its figures."),
    cluster: lineSchema.omit({ role: true }),
    roles: z.array(lineSchema).describe("Each covers its subtree, and follows its parent."),
  })
  .meta({ id: "Report" });
export type Report = z.output<typeof reportSchema>;

function hourUnit(resource: string): string {
  return resource === "cpu"
    ? "core-hours"
    : isBytes(resource)
      ? "GiB-hours"
      : `${resource === "gpu" ? "GPU" : resource}-hours`;
}

function figuresOf({ use, minutesAtLimit = 0, waits = {} }: Tally): Report["cluster"] {
  const inHours = (at: 0 | 2): Record<string, number> =>
    Object.fromEntries(
      Object.entries(use).map(([name, usage]) => [
        name,
        rounded(usage[at] / 60 / (isBytes(name) ? 1024 : 1)),
      ]),
    );
  return {
    requested: inHours(0),
    idleGuarantee: inHours(2),
    hoursAtLimit: rounded(minutesAtLimit / 60),
    started: countOf(waits),
    waitP50: waitAt(waits, 0.5),
    waitP95: waitAt(waits, 0.95),
  };
}

/** `totals` has each role's tallies over the period, joined. */
export function reportOf(totals: ReadonlyMap<string, Tally>, { from, to }: Period): Report {
  const whole = totals.get(ROOT_ROLE) ?? { use: {} };
  const inTreeOrder = (path: string): string => path.replaceAll("/", "\0");
  const roles = [...totals]
    .filter(([role]) => role !== ROOT_ROLE)
    .sort(([one], [two]) => compareText(inTreeOrder(one), inTreeOrder(two)))
    .map(([role, tally]) => ({ role, ...figuresOf(tally) }));
  const resources = [
    ...new Set([
      ...GOVERNED_RESOURCES,
      ...roles.flatMap(({ requested }) => Object.keys(requested)),
    ]),
  ];
  return {
    from: isoMinute(from),
    to: isoMinute(to),
    simulated: whole.simulated ?? false,
    sampledHours: rounded((whole.minutes ?? 0) / 60),
    units: Object.fromEntries(
      resources.sort(compareResources).map((name) => [name, hourUnit(name)]),
    ),
    cluster: figuresOf(whole),
    roles,
  };
}

export function* reportRows({ from, to, simulated, units, roles }: Report): Generator<Cell[]> {
  const resources = Object.keys(units);
  const headers = resources.flatMap((name) =>
    ["requested", "guarantee idle"].map((what) => `${name} ${what} (${hourUnit(name)})`),
  );
  yield [
    "role",
    ...headers,
    "at its limit (hours)",
    "tasks started",
    "wait p50 (s)",
    "wait p95 (s)",
    "from",
    "to",
    "simulated",
  ];
  for (const { role, requested, idleGuarantee, hoursAtLimit, started, waitP50, waitP95 } of roles) {
    const amounts = resources.flatMap((name) => [requested[name] ?? 0, idleGuarantee[name] ?? 0]);
    yield [
      role,
      ...amounts,
      hoursAtLimit,
      started,
      waitP50 ?? null,
      waitP95 ?? null,
      from,
      to,
      simulated ? "in part" : "no",
    ];
  }
}

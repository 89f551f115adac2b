import clsx from "clsx";
import { Download } from "lucide-react";
import { memo, type ReactNode } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import { resourceLabel } from "@/lib/model/resources";
import type { ReplayResult } from "@/lib/views/api/replay";
import { Legend, Swatch } from "../bars/stack";
import { Button } from "../ui/button";
import { Card } from "../ui/page";
import { download, rolesCsv, timelineCsv } from "./exports";
import { chartedRoles, lookOf, percentText, rolesOf, spanText } from "./figures";
import { RolesTable } from "./roles-table";
import { LIMIT_DOTS, LineMark, TimeChart } from "./time-chart";
import { WaitChart } from "./wait-chart";

function Charts({ count, children }: { count: number; children: ReactNode }): ReactNode {
  const columns =
    count === 1
      ? ""
      : count === 2 || count === 4
        ? "md:grid-cols-2"
        : "md:grid-cols-2 xl:grid-cols-3";
  return <div className={clsx("grid gap-x-8 gap-y-5 px-4 pb-4", columns)}>{children}</div>;
}

const meanAndPeak = (mean: number, peak: number): string =>
  `mean ${percentText(mean)}, peak ${percentText(peak)}`;

/** A limit further above the peak than this would flatten the curve, and is not drawn. */
const LIMIT_IN_SIGHT = 2;

function ResultCards({ result }: { result: ReplayResult }): ReactNode {
  const { policies } = result;
  const names = policies.map(({ name }) => name);
  const roles = chartedRoles(result);
  const all = rolesOf(result).length;
  const trials = roles.flatMap((one) => one.trials);
  const peakShare = Math.max(...trials.flatMap(({ share }) => share));
  const limits = trials.flatMap(({ limit }) =>
    limit.filter((one): one is number => one !== null && one <= LIMIT_IN_SIGHT * peakShare),
  );
  const mostWaiting = Math.max(...trials.flatMap(({ pending }) => pending));
  const used = (policies[0]?.use ?? [])
    .map(({ resource }, at) => ({ resource, uses: policies.flatMap(({ use }) => use[at] ?? []) }))
    .filter(({ uses }) => uses.some(({ peak }) => peak > 0));
  const peakUse = Math.max(0, ...used.flatMap(({ uses }) => uses.flatMap(({ series }) => series)));

  const barLegend = names.map((label, at) => ({
    label,
    mark: <Swatch fill={at === 0 ? "outlined" : "solid"} colour={lookOf(at).colour} />,
  }));
  const limitLegend = [
    { label: "The role’s own limit", mark: <LineMark policy={0} dashes={LIMIT_DOTS} /> },
  ];
  const exportButton = (label: string, file: string, csv: typeof rolesCsv): ReactNode => (
    <Button variant="quiet" onClick={() => download(file, csv(result))}>
      <Download /> {label}
    </Button>
  );

  return (
    <>
      <Card title="How long tasks wait" aside={<Legend entries={barLegend} />}>
        <Charts count={2}>
          <WaitChart
            title="Half start within (p50)"
            measure="waitP50"
            roles={roles}
            policies={names}
          />
          <WaitChart
            title="19 in 20 start within (p95)"
            measure="waitP95"
            roles={roles}
            policies={names}
          />
        </Charts>
        {all > roles.length && (
          <p className="px-4 pb-4 text-muted">
            The charts show the {roles.length} roles that wait longest. The table has all {all}.
          </p>
        )}
      </Card>
      <div
        className={clsx("grid gap-5", roles.length === 1 && mostWaiting > 0 && "xl:grid-cols-2")}
      >
        <Card
          title="Share of the cluster over time"
          aside={limits.length > 0 && <Legend entries={limitLegend} />}
        >
          <Charts count={roles.length}>
            {roles.map(({ role, trials: each }) => (
              <TimeChart
                key={role}
                title={role}
                result={result}
                highest={Math.max(peakShare, ...limits)}
                format={percentText}
                curves={each.map(({ share, limit, meanShare, peakShare: peak }) => ({
                  values: share,
                  limits: limit,
                  summary: meanAndPeak(meanShare, peak),
                }))}
              />
            ))}
          </Charts>
        </Card>
        {mostWaiting > 0 && (
          <Card title="Tasks waiting over time">
            <Charts count={roles.length}>
              {roles.map(({ role, trials: each }) => (
                <TimeChart
                  key={role}
                  title={role}
                  result={result}
                  highest={mostWaiting}
                  format={(tasks) => formatNumber(tasks, tasks < 10 ? 2 : 0)}
                  curves={each.map(({ pending, peakPending }) => ({
                    values: pending,
                    summary: `at most ${counted(peakPending, "task")}`,
                  }))}
                />
              ))}
            </Charts>
          </Card>
        )}
      </div>
      {used.length > 0 && (
        <Card
          title="Use of the cluster"
          aside={
            <span className="text-muted">
              Requests over capacity, {result.existing === "keep" ? "with" : "without"} the
              cluster’s own workloads
            </span>
          }
        >
          <Charts count={used.length}>
            {used.map(({ resource, uses }) => (
              <TimeChart
                key={resource}
                title={resourceLabel(resource)}
                result={result}
                highest={peakUse}
                format={percentText}
                curves={uses.map(({ series, mean, peak }, at) => ({
                  values: series,
                  summary: `${meanAndPeak(mean, peak)}, over ${spanText(policies[at]?.endedAt ?? 0)}`,
                }))}
              />
            ))}
          </Charts>
        </Card>
      )}
      <Card
        title={`${counted(result.jobs, "job")} over ${spanText(result.seconds)}`}
        aside={
          <div className="flex flex-wrap gap-1">
            {exportButton("Roles as CSV", "replay-roles.csv", rolesCsv)}
            {exportButton("Timeline as CSV", "replay-timeline.csv", timelineCsv)}
          </div>
        }
      >
        <RolesTable result={result} />
      </Card>
    </>
  );
}

/** Typing in the form below must not redraw every chart. */
export const Results = memo(ResultCards);

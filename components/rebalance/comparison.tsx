/** Before beside after: the counts, then each resource's nodes from the most loaded to the least. */
import clsx from "clsx";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { counted, formatAmount, formatNumber, formatPercent } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import type { Goal, RebalanceReport, ResourceSurvey } from "@/lib/model/rebalancing";
import { resourceLabel, resourceNoun, scaleOf } from "@/lib/model/resources";
import { useCluster } from "../shell/cluster-context";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Card } from "../ui/page";

function amountText(resource: string, amount: number): string {
  return formatAmount(resource, Math.round(amount * scaleOf(resource)));
}

interface CountProps {
  label: string;
  before: number;
  after: number;
  note: string;
  isTrouble?: boolean;
}

function Count({ label, before, after, note, isTrouble }: CountProps): ReactNode {
  return (
    <div role="group" aria-label={label} className="rounded-lg border bg-surface px-4 py-3">
      <p className="font-medium">{label}</p>
      <p className="flex items-center gap-2.5 py-1 text-3xl font-semibold tracking-tight">
        <span className={isTrouble && before > 0 ? "text-danger" : "text-muted"}>
          {formatNumber(before)}
        </span>
        <ArrowRight className="size-5 text-muted" />
        <span className="sr-only"> to </span>
        <span className={clsx(isTrouble && after > 0 && "text-danger")}>{formatNumber(after)}</span>
      </p>
      <p className="text-muted">{note}</p>
    </div>
  );
}

/** Up to this many bars have a gap between them. */
const FEW_BARS = 60;

interface SideProps {
  when: "Before" | "After";
  survey: ResourceSurvey;
  /** The level at the top of both pictures. */
  top: number;
}

function Skyline({ when, survey, top }: SideProps): ReactNode {
  const { levels, unlimitedAs, resource, nodes } = survey;
  const isLimited = unlimitedAs === undefined;
  const gap = levels.length <= FEW_BARS ? 0.16 : 0;
  return (
    <div className="relative">
      <svg
        role="img"
        aria-label={`${when}: ${resourceNoun(resource)} on ${counted(nodes, "node")}, from the most loaded to the least`}
        viewBox={`0 0 ${levels.length} 1`}
        preserveAspectRatio="none"
        shapeRendering="crispEdges"
        className="h-32 w-full border-b border-edge"
      >
        {levels.map((level, at) => {
          const bar = { x: at + gap / 2, width: 1 - gap };
          const fill = when === "Before" ? "fill-(--role-0)" : "fill-accent";
          return (
            <g key={at}>
              <rect {...bar} y={isLimited ? 1 - 1 / top : 0} height={1} className="fill-sunken" />
              <rect
                {...bar}
                y={1 - level / top}
                height={level / top}
                className={isLimited && level > 1 ? "fill-danger" : fill}
              />
            </g>
          );
        })}
      </svg>
      {isLimited && (
        <div
          aria-hidden
          style={{ top: `${100 * (1 - 1 / top)}%` }}
          className="absolute inset-x-0 border-t border-dashed border-muted"
        >
          <span className="absolute right-0 bottom-0.5 text-xs text-muted">Capacity</span>
        </div>
      )}
    </div>
  );
}

function Side(props: SideProps): ReactNode {
  const { id } = useCluster();
  const { resource, most, least, unlimitedAs, crossed } = props.survey;
  const extreme = (label: string, load: typeof most, className?: string): ReactNode => (
    <div className={clsx("min-w-0", className)}>
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="text-base">
        {unlimitedAs === undefined && (
          <b className="mr-2 font-semibold">{formatPercent(load.level)}</b>
        )}
        {amountText(resource, load.requested)}
      </dd>
      <dd className="wrap-anywhere text-muted">
        <Link href={clusterPath(id, ["nodes", load.node])} className="link">
          {load.node}
        </Link>
      </dd>
    </div>
  );
  return (
    <div role="group" aria-label={props.when} className="flex min-w-0 flex-col gap-2">
      <div className="flex items-center gap-2">
        <h3 className="font-medium">{props.when}</h3>
        <Badge>{crossed ? "Threshold crossed" : "Within its thresholds"}</Badge>
      </div>
      <Skyline {...props} />
      <dl className="flex justify-between gap-4">
        {extreme("Most loaded", most)}
        {extreme("Least loaded", least, "text-right")}
      </dl>
    </div>
  );
}

function thresholdText(goal: Goal, survey: ResourceSurvey): string {
  const { resource, balancingThreshold: ratio, activityThreshold: activity } = survey;
  if (ratio === 0) return "Its threshold of 0 leaves it alone";
  const times = `${formatNumber(ratio, 3)} times`;
  const uneven = ratio === 1 ? "the loads differ" : `the most loaded has over ${times} the least`;
  const even = ratio === 1 ? "it is in use" : `a domain's loads are within ${times} of each other`;
  const busy = activity > 0 ? `, and a node has over ${amountText(resource, activity)}` : "";
  return goal === "balance"
    ? `Balancing starts when ${uneven}${busy}`
    : `Packing starts when ${even}${busy}`;
}

export function Comparison({ report }: { report: RebalanceReport }): ReactNode {
  const { goal, before, after } = report;
  return (
    <>
      <div className="grid gap-3 sm:grid-cols-3 sm:gap-5">
        <Count
          label="Nodes in use"
          before={before.nodesInUse}
          after={after.nodesInUse}
          note={`of ${counted(after.activeNodes, "active node")}`}
        />
        <Count
          isTrouble
          label="Overfull nodes"
          before={before.overfullNodes}
          after={after.overfullNodes}
          note="with requests over their ceiling"
        />
        <Count
          isTrouble
          label="Misplaced tasks"
          before={before.misplacedTasks}
          after={after.misplacedTasks}
          note="against a constraint, taint or domain rule"
        />
      </div>
      {before.resources.map((was, at) => {
        const is = after.resources[at] ?? was;
        const top =
          Math.max(was.most.level, is.most.level, was.unlimitedAs === undefined ? 1 : 0) || 1;
        return (
          <Card
            key={was.resource}
            title={`${resourceLabel(was.resource)} on ${counted(was.nodes, "node")}`}
            aside={<span className="text-muted">{thresholdText(goal, was)}</span>}
          >
            <div className="grid gap-x-10 gap-y-5 px-4 pb-4 md:grid-cols-2">
              <Side when="Before" survey={was} top={top} />
              <Side when="After" survey={is} top={top} />
            </div>
          </Card>
        );
      })}
    </>
  );
}

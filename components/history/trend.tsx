import type { ReactNode } from "react";
import { fromPublic } from "@/lib/model/amounts";
import { counted, displayUnit, formatAmount } from "@/lib/model/format";
import { compareResources, isBytes, resourceLabel } from "@/lib/model/resources";
import type { History } from "@/lib/views/api/history";
import { Legend } from "../bars/stack";
import type { Address } from "../table/address";
import { Choice } from "../table/controls";
import { Card, Empty } from "../ui/page";
import { TrendChart } from "./trend-chart";

const CHARTS = 4;

const PERIODS = [
  { value: "", label: "Last 7 days" },
  { value: "2h", label: "Last 2 hours" },
  { value: "24h", label: "Last 24 hours" },
  { value: "30d", label: "Last 30 days" },
  { value: "1y", label: "Last year" },
];

export function PeriodChoice({ address }: { address: Address }): ReactNode {
  return <Choice address={address} name="period" label="Period" options={PERIODS} />;
}

interface Props {
  address: Address;
  history: History;
  colour: string;
  /** The cluster's is its capacity. */
  limitName: "Limit" | "Capacity";
}

function Figure({
  history,
  resource,
  ...chart
}: Omit<Props, "address"> & { resource: string }): ReactNode {
  const { items } = history;
  const minutes = items.reduce((sum, point) => sum + point.minutes, 0);
  const mean =
    items.reduce(
      (sum, point) => sum + (point.resources[resource]?.requested ?? 0) * point.minutes,
      0,
    ) / minutes;
  const peak = Math.max(...items.map(({ resources }) => resources[resource]?.peak ?? 0));
  const unit = displayUnit(resource);
  const [meanText, peakText] = [mean, peak].map((amount) =>
    formatAmount(resource, fromPublic(resource, amount)),
  );
  return (
    <figure className="min-w-0">
      <figcaption className="mb-1.5 wrap-anywhere">
        <span className="font-medium">
          {resourceLabel(resource)} requested
          {(resource === "cpu" || isBytes(resource)) && `, in ${unit.name}`}
        </span>
        <span className="block text-xs text-muted">
          {meanText} on average, {peakText} at the peak
        </span>
      </figcaption>
      <div role="img" aria-label={`${resourceLabel(resource)} requested over time`}>
        <TrendChart history={history} resource={resource} unit={unit} {...chart} />
      </div>
    </figure>
  );
}

export function Trend({ address, ...props }: Props): ReactNode {
  const {
    history: { items },
    colour,
    limitName,
  } = props;
  const used = items.flatMap(({ resources }) =>
    Object.keys(resources).filter((name) => resources[name]?.peak),
  );
  const resources = [...new Set(["cpu", ...used])].sort(compareResources).slice(0, CHARTS);
  const swatch = (opacity: number): ReactNode => (
    <span className="size-2.5 rounded-xs" style={{ background: colour, opacity }} />
  );
  const edits = items.reduce((sum, point) => sum + point.edits, 0);
  const legend = [
    { label: "mean", mark: swatch(0.7) },
    { label: "peak", mark: swatch(0.25) },
    { label: limitName.toLowerCase(), mark: <span className="w-4 border-t-2 border-ink" /> },
    ...(limitName === "Limit"
      ? [{ label: "guarantee", mark: <span className="w-4 border-t border-dashed border-ink" /> }]
      : []),
    ...(edits > 0
      ? [
          {
            label: counted(edits, "edit"),
            mark: <span className="h-3.5 border-l border-dotted border-muted" />,
          },
        ]
      : []),
  ];
  return (
    <Card title="Trend" aside={<PeriodChoice address={address} />}>
      {items.length === 0 ? (
        <Empty title="No samples in this period">
          A sample is taken each minute while the server runs.
        </Empty>
      ) : (
        <div className="flex flex-col gap-3 px-4 pb-4">
          <div className="grid gap-x-8 gap-y-4 md:grid-cols-[repeat(auto-fit,minmax(20rem,1fr))]">
            {resources.map((resource) => (
              <Figure key={resource} resource={resource} {...props} />
            ))}
          </div>
          <div className="flex flex-wrap justify-between gap-x-8 gap-y-1 text-xs text-muted">
            <Legend entries={legend} />
            {items.some(({ simulated }) => simulated) && (
              <p>The shaded part is simulated: the replay engine made it for the demo.</p>
            )}
          </div>
        </div>
      )}
    </Card>
  );
}

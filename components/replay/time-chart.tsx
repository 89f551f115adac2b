import { Fragment, type ReactNode } from "react";
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { formatNumber } from "@/lib/model/format";
import type { ReplayResult } from "@/lib/views/api/replay";
import { axisUnit, lookOf, spanText } from "./figures";

export const LIMIT_DOTS = "1 4";

export function LineMark({ policy, dashes }: { policy: number; dashes?: string }): ReactNode {
  const look = lookOf(policy);
  return (
    <svg aria-hidden width={22} height={4} className="shrink-0 overflow-visible">
      <path
        d="M0 2h22"
        stroke={look.colour}
        strokeWidth={2}
        strokeLinecap={dashes ? "round" : "butt"}
        strokeDasharray={dashes ?? look.dashes}
      />
    </svg>
  );
}

interface Curve {
  readonly values: readonly number[];
  readonly limits?: readonly (number | null)[];
  /** Its figures in words. */
  readonly summary: string;
}

interface TimeChartProps {
  title: string;
  result: ReplayResult;
  /** One for each policy. */
  curves: readonly Curve[];
  /** The highest value among the charts that share its scale. */
  highest: number;
  format: (value: number) => string;
}

const TICK = { fill: "var(--color-muted)", fontSize: 12.5 };

/** From 0, at 1, 2 or 5 times a power of ten, until `most` is reached. */
function ticksUpTo(most: number, count: number): number[] {
  const power = 10 ** Math.floor(Math.log10(most / count));
  const step = ([1, 2, 5].find((times) => times * power * count >= most) ?? 10) * power;
  return Array.from({ length: Math.ceil(most / step - 1e-9) + 1 }, (_, at) => at * step);
}

export function TimeChart({ title, result, curves, highest, format }: TimeChartProps): ReactNode {
  const { seconds, step, policies } = result;
  const unit = axisUnit(seconds);
  const end = seconds / unit.seconds;
  const points = (curves[0]?.values ?? []).map((_, at) => ({
    at,
    time: ((at + 0.5) * step) / unit.seconds,
  }));
  const levels = ticksUpTo(highest || 1, 5);
  const top = levels.at(-1) ?? 1;
  const limitAt = ({ limits }: Curve, at: number): number | null => {
    const limit = limits?.[at] ?? null;
    return limit !== null && limit <= top ? limit : null;
  };
  const line = { dot: false, isAnimationActive: false, type: "linear" } as const;
  return (
    <figure className="min-w-0">
      <figcaption className="pb-1 font-medium wrap-anywhere">{title}</figcaption>
      <div role="img" aria-label={`${title}, over time. Its figures follow.`}>
        <LineChart
          responsive
          accessibilityLayer={false}
          data={points}
          margin={{ top: 8, right: 16, bottom: 0, left: 0 }}
          style={{ width: "100%", height: 200 }}
        >
          <CartesianGrid vertical={false} stroke="var(--color-line)" />
          <XAxis
            type="number"
            dataKey="time"
            domain={[0, end]}
            ticks={ticksUpTo(end, 7).filter((tick) => tick <= end)}
            tick={TICK}
            stroke="var(--color-edge)"
            tickFormatter={(time: number) => `${formatNumber(time, 1)} ${unit.name}`}
          />
          <YAxis
            width="auto"
            domain={[0, top]}
            ticks={levels}
            axisLine={false}
            tickLine={false}
            tick={TICK}
            tickFormatter={format}
          />
          <Tooltip
            isAnimationActive={false}
            separator=": "
            labelFormatter={(time) => `After ${spanText(Number(time) * unit.seconds)}`}
            formatter={(value) => format(Number(value))}
            contentStyle={{
              background: "var(--color-surface)",
              borderColor: "var(--color-edge)",
              borderRadius: 6,
            }}
          />
          {policies.flatMap(({ name, changedAt }, policy) =>
            changedAt.map((time) => (
              <ReferenceLine
                key={`${name} ${time}`}
                x={time / unit.seconds}
                stroke={lookOf(policy).colour}
                strokeOpacity={0.5}
                label={
                  changedAt.length > 1
                    ? undefined
                    : { ...TICK, value: "changed", position: "insideTopRight" }
                }
              />
            )),
          )}
          {curves.flatMap((curve, policy) => [
            <Line
              {...line}
              key={policy}
              name={policies[policy]?.name}
              dataKey={({ at }: { at: number }) => curve.values[at]}
              stroke={lookOf(policy).colour}
              strokeDasharray={lookOf(policy).dashes}
              strokeWidth={2}
            />,
            curve.limits && (
              <Line
                {...line}
                key={`limit ${policy}`}
                name={`Limit under ${policies[policy]?.name}`}
                dataKey={({ at }: { at: number }) => limitAt(curve, at)}
                activeDot={false}
                stroke={lookOf(policy).colour}
                strokeDasharray={LIMIT_DOTS}
                strokeLinecap="round"
                strokeWidth={1.5}
              />
            ),
          ])}
        </LineChart>
      </div>
      <ul className="pt-1">
        {curves.map(({ summary }, policy) => (
          <li key={policy} className="flex gap-2">
            <span className="flex h-lh shrink-0 items-center">
              <LineMark policy={policy} />
            </span>
            <span className="min-w-0 wrap-anywhere">
              <span className="text-muted">{policies[policy]?.name}:</span>
              {/* So that a line breaks between figures, and not inside one. */}
              {summary.split(/(?<=,) /).map((part) => (
                <Fragment key={part}>
                  {" "}
                  <span className="inline-block">{part}</span>
                </Fragment>
              ))}
            </span>
          </li>
        ))}
      </ul>
    </figure>
  );
}

"use client";

import type { ReactNode } from "react";
import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { type DisplayUnit, formatNumber } from "@/lib/model/format";
import { DAY } from "@/lib/model/spans";
import type { History, Point } from "@/lib/views/api/history";

interface Props {
  history: History;
  resource: string;
  unit: DisplayUnit;
  colour: string;
  limitName: string;
}

const TICK = { fill: "var(--color-muted)", fontSize: 12 };
/** More than this, and the marks would hide the picture. */
const MOST_MARKS = 60;
const FEWEST_BUCKETS = 4;

function timeText(time: number, withDay: boolean, withHour: boolean): string {
  return new Date(time).toLocaleString("en-GB", {
    ...(withDay && { day: "numeric", month: "short" }),
    ...(withHour && { hour: "2-digit", minute: "2-digit" }),
  });
}

export function TrendChart({
  history: { items, step, ...range },
  resource,
  unit,
  colour,
  limitName,
}: Props): ReactNode {
  const [to, width] = [Date.parse(range.to), step * 1000];
  // A young cluster's few samples would be a sliver at the end of the whole period.
  const first = Math.min(Date.parse(items[0]?.at ?? range.from), to - FEWEST_BUCKETS * width);
  const from = Math.max(Date.parse(range.from), first);
  const byTime = new Map(items.map((point) => [Date.parse(point.at), point]));
  // Every bucket has a row at each edge, so that one with no sample breaks the lines.
  const rows = Array.from({ length: (2 * (to - from)) / width }, (_, at) => {
    const start = from + Math.floor(at / 2) * width;
    const [time, point] = [start + (at % 2) * (width - 1), byTime.get(start)];
    const { requested = 0, peak = 0, guarantee = 0, limit } = point?.resources[resource] ?? {};
    const shown = (amount: number | undefined): number | null =>
      point && amount !== undefined ? amount / unit.size : null;
    return {
      time,
      mean: shown(requested),
      peak: shown(peak),
      limit: shown(limit),
      guarantee: shown(guarantee || undefined),
    };
  });
  const simulatedUntil = items.findLast(({ simulated }) => simulated)?.at;
  const marks: Point[] = items.filter(({ edits }) => edits > 0).slice(-MOST_MARKS);
  const series = {
    type: "linear",
    dot: false,
    activeDot: false,
    isAnimationActive: false,
  } as const;
  const startOf = (time: unknown): number => Number(time) - (Number(time) % width);
  const isLong = to - from > 2 * DAY;
  return (
    <ComposedChart
      responsive
      accessibilityLayer={false}
      data={rows}
      margin={{ top: 18, right: 8, bottom: 0, left: 0 }}
      style={{ width: "100%", height: 190 }}
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        type="number"
        dataKey="time"
        domain={[from, to]}
        tickCount={8}
        minTickGap={32}
        tick={TICK}
        stroke="var(--color-edge)"
        tickFormatter={(time: number) => timeText(time, isLong, !isLong)}
      />
      <YAxis
        width="auto"
        niceTicks="snap125"
        axisLine={false}
        tickLine={false}
        tick={TICK}
        tickFormatter={(amount: number) => formatNumber(amount, 1)}
      />
      {simulatedUntil && (
        <ReferenceArea
          x1={Date.parse(items[0]?.at ?? "")}
          x2={Date.parse(simulatedUntil) + width}
          fill="var(--color-sunken)"
          fillOpacity={0.7}
          label={{ ...TICK, value: "simulated", position: "top" }}
        />
      )}
      <Tooltip
        isAnimationActive={false}
        labelFormatter={(time) =>
          [timeText(startOf(time), true, width < DAY), byTime.get(startOf(time))?.lastEdit]
            .filter(Boolean)
            .join(": ")
        }
        formatter={(amount) => `${formatNumber(Number(amount), 2)} ${unit.name}`}
        itemStyle={{ color: "var(--color-ink)" }}
        contentStyle={{
          background: "var(--color-surface)",
          borderColor: "var(--color-edge)",
          borderRadius: 6,
          whiteSpace: "normal",
          maxWidth: 280,
        }}
      />
      <Area {...series} name="Peak" dataKey="peak" stroke="none" fill={colour} fillOpacity={0.2} />
      <Area
        {...series}
        name="Mean"
        dataKey="mean"
        stroke={colour}
        fill={colour}
        fillOpacity={0.45}
      />
      <Line
        {...series}
        name="Guarantee"
        dataKey="guarantee"
        stroke="var(--color-ink)"
        strokeDasharray="3 4"
      />
      <Line
        {...series}
        name={limitName}
        dataKey="limit"
        stroke="var(--color-ink)"
        strokeWidth={1.5}
      />
      {marks.map(({ at }) => (
        <ReferenceLine
          key={at}
          x={Date.parse(at) + width / 2}
          stroke="var(--color-muted)"
          strokeDasharray="1 2"
        />
      ))}
    </ComposedChart>
  );
}

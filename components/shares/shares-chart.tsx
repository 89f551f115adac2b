"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, type BarShapeProps, CartesianGrid, XAxis, YAxis } from "recharts";
import { toPublic } from "@/lib/model/amounts";
import { displayUnit, formatNumber } from "@/lib/model/format";
import { OTHERS } from "@/lib/model/sight";
import { Legend, NEUTRAL, Swatch } from "../bars/stack";
import { roleColour } from "../ui/role";
import { MEASURES, type Share } from "./allot";

export const ROLES_CHARTED = 12;
const TICK_HEIGHT = 66;

/** The three measures differ in fill, as the roles differ in colour. */
const LOOKS = {
  busy: { fillOpacity: 0.14, strokeWidth: 1, strokeDasharray: "3 2" },
  today: { fillOpacity: 0.5, strokeWidth: 0 },
  holding: { fillOpacity: 1, strokeWidth: 0 },
};

export const SHARES_LEGEND = (
  <Legend
    entries={MEASURES.map(({ key, label }) => ({
      label,
      mark: (
        <Swatch
          fill={key === "busy" ? "outlined" : "solid"}
          colour={key === "today" ? `color-mix(in oklab, ${NEUTRAL} 50%, transparent)` : NEUTRAL}
        />
      ),
    }))}
  />
);

/** Loses its start if it is too long, since names tend to differ at the end. */
function Shortened({ text }: { text: string }): ReactNode {
  return (
    <div dir="rtl" className="truncate">
      <bdi>{text || "\u00a0"}</bdi>
    </div>
  );
}

interface TickProps {
  x: number;
  y: number;
  room: number;
  share: Share;
}

/** A role's name under its bars: its last segment, and above its weight the rest of its path. */
function Tick({ x, y, room, share }: TickProps): ReactNode {
  const cut = share.label.lastIndexOf("/") + 1;
  return (
    <foreignObject x={x - room / 2} y={y} width={room} height={TICK_HEIGHT}>
      <div className="px-1 text-center text-xs leading-4.5 text-muted">
        <Shortened text={share.label.slice(0, cut)} />
        <div className="text-sm font-medium text-ink">
          <Shortened text={share.label.slice(cut)} />
        </div>
        {share.label !== OTHERS && `weight ${formatNumber(share.weight, 6)}`}
      </div>
    </foreignObject>
  );
}

export function SharesChart({
  resource,
  shares,
}: {
  resource: string;
  shares: readonly Share[];
}): ReactNode {
  const finite = (amount: number): number => (amount === Infinity ? 0 : amount);
  const unit = displayUnit(resource);
  const drawBar = (
    measure: keyof typeof LOOKS,
    { x, y, width, height, payload }: BarShapeProps,
  ): ReactNode => {
    const share = payload as Share;
    const [colour, amount] = [roleColour(share.row.role), share[measure]];
    const figure = toPublic(resource, amount) / unit.size;
    const label = amount === Infinity ? "∞" : formatNumber(figure, figure >= 10 ? 0 : 1);
    const fontSize = width < 40 ? 11.5 : 14;
    // One that would run into its neighbour's is left to the table.
    const fits = label.length * fontSize * 0.55 <= width + 2;
    return (
      <g>
        <rect
          x={x}
          y={y}
          width={width}
          height={Math.max(0, height)}
          rx={2}
          style={{ fill: colour, stroke: colour }}
          {...LOOKS[measure]}
        />
        <text
          x={x + width / 2}
          y={y - 6}
          textAnchor="middle"
          fontSize={fontSize}
          fill={measure === "holding" ? "var(--color-ink)" : "var(--color-muted)"}
        >
          {fits && label}
        </text>
      </g>
    );
  };
  return (
    <div
      tabIndex={0}
      role="img"
      aria-label={`Shares in ${unit.name}. The table below has the same figures.`}
      className="overflow-x-auto px-4 pb-2"
    >
      <BarChart
        responsive
        accessibilityLayer={false}
        data={[...shares]}
        barGap={2}
        barCategoryGap="9%"
        maxBarSize={64}
        margin={{ top: 30, right: 0, bottom: 0, left: 0 }}
        style={{ width: "100%", minWidth: shares.length * 88 + 60, height: 340 }}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis
          dataKey="label"
          interval={0}
          height={TICK_HEIGHT}
          tickLine={false}
          stroke="var(--color-edge)"
          tick={({ x, y, width, index }) =>
            shares[index] ? (
              <Tick
                x={Number(x)}
                y={Number(y) - 6}
                room={Number(width) / shares.length}
                share={shares[index]}
              />
            ) : (
              <g />
            )
          }
        />
        <YAxis
          width="auto"
          axisLine={false}
          tickLine={false}
          niceTicks="snap125"
          tick={{ fill: "var(--color-muted)", fontSize: 12.5 }}
          tickFormatter={(value: number) => formatNumber(value, 2)}
          label={{
            value: unit.name,
            position: "top",
            offset: 16,
            fill: "var(--color-muted)",
            fontSize: 12.5,
          }}
        />
        {MEASURES.map(({ key }) => (
          <Bar
            key={key}
            dataKey={(share: Share) => toPublic(resource, finite(share[key])) / unit.size}
            isAnimationActive={false}
            shape={(props: BarShapeProps) => <>{drawBar(key, props)}</>}
          />
        ))}
      </BarChart>
    </div>
  );
}

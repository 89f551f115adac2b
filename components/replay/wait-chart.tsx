import type { ReactNode } from "react";
import { Bar, BarChart, type BarShapeProps, XAxis, YAxis } from "recharts";
import { lookOf, type RoleResult, spanText } from "./figures";

const LABEL_LENGTH = 17;
const BAR = 20;

interface WaitChartProps {
  title: string;
  measure: "waitP50" | "waitP95";
  roles: readonly RoleResult[];
  policies: readonly string[];
}

/** Both measures share one scale. A wait without end has a word in place of its bar. */
export function WaitChart({ title, measure, roles, policies }: WaitChartProps): ReactNode {
  const waits = roles.flatMap(({ trials }) => trials.flatMap((one) => [one.waitP50, one.waitP95]));
  const longest = Math.max(1, ...waits.map((wait) => wait ?? 0));
  const drawBar = (policy: number, { x, y, width, height, payload }: BarShapeProps): ReactNode => {
    const wait = (payload as RoleResult).trials[policy]?.[measure] ?? null;
    const { colour, dashes } = lookOf(policy);
    return (
      <g>
        {wait !== null && (
          <rect
            x={x}
            y={y}
            width={Math.max(1, width)}
            height={height}
            rx={2}
            fill={colour}
            fillOpacity={dashes ? 0.25 : 1}
            stroke={colour}
            strokeDasharray={dashes && "3 2"}
          />
        )}
        <text
          x={x + width + 7}
          y={y + height / 2}
          dominantBaseline="central"
          fontSize={14}
          fill={wait === null ? "var(--color-danger)" : "var(--color-ink)"}
        >
          {wait === null ? "never starts" : spanText(wait)}
        </text>
      </g>
    );
  };
  return (
    <figure className="min-w-0">
      <figcaption className="pb-1 font-medium">{title}</figcaption>
      <div role="img" aria-label={`${title}. The table of roles has the same figures.`}>
        <BarChart
          responsive
          accessibilityLayer={false}
          layout="vertical"
          data={[...roles]}
          barSize={BAR}
          barGap={3}
          margin={{ top: 0, right: 84, bottom: 0, left: 0 }}
          style={{ width: "100%", height: roles.length * (policies.length * BAR + 20) }}
        >
          <XAxis hide type="number" domain={[0, longest]} />
          <YAxis
            type="category"
            dataKey="role"
            width={128}
            interval={0}
            tickLine={false}
            stroke="var(--color-edge)"
            tick={{ fill: "var(--color-ink)", fontSize: 14 }}
            tickFormatter={(role: string) =>
              role.length > LABEL_LENGTH ? `…${role.slice(1 - LABEL_LENGTH)}` : role
            }
          />
          {policies.map((name, at) => (
            <Bar
              key={name}
              dataKey={({ trials }: RoleResult) => trials[at]?.[measure] ?? 0}
              isAnimationActive={false}
              shape={(props: BarShapeProps) => <>{drawBar(at, props)}</>}
            />
          ))}
        </BarChart>
      </div>
    </figure>
  );
}

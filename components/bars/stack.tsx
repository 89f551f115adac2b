/** The parts that every bar is drawn with. A bar is a picture of figures that stand beside it as text. */
import clsx from "clsx";
import type { CSSProperties, ReactNode } from "react";

const FILLS = {
  solid: "fill-solid",
  hatched: "fill-hatched",
  dotted: "fill-dotted",
  outlined: "fill-outlined",
  crossed: "fill-crossed",
} as const;

export interface Paint {
  readonly fill: keyof typeof FILLS;
  readonly colour: string;
}

export interface Segment extends Paint {
  readonly amount: number;
  readonly title: string;
}

export const NEUTRAL = "var(--color-muted)";

/** A length along a bar whose whole width stands for `scale`, cut off at its end. */
export function along(amount: number, scale: number): string {
  return `${Number((100 * Math.max(0, Math.min(1, amount / scale || 0))).toFixed(2))}%`;
}

function painted(colour: string, style: CSSProperties = {}): CSSProperties {
  return { "--fill": colour, ...style } as CSSProperties;
}

/** Segments end to end, filling the box that holds them. */
export function Stack({
  segments,
  scale,
}: {
  segments: readonly Segment[];
  scale: number;
}): ReactNode {
  const drawn = segments.filter(({ amount }) => amount > 0);
  const percentOf = (amount: number): number => 100 * Math.min(1, amount / scale);
  const total = drawn.reduce((sum, { amount }) => sum + percentOf(amount), 0);
  // What a sliver needs to be seen comes out of its neighbours, so that the stack's end stays true.
  return (
    <div className="absolute inset-0 overflow-hidden rounded-xs">
      <div
        className="flex h-full min-w-0.5 *:min-w-0.5 *:not-last:shadow-[inset_-1px_0_var(--color-surface)]"
        style={{ width: `${total.toFixed(2)}%` }}
      >
        {drawn.map(({ amount, fill, colour, title }) => (
          <span
            key={title}
            title={title}
            className={FILLS[fill]}
            style={painted(colour, { width: along(percentOf(amount), total) })}
          />
        ))}
      </div>
    </div>
  );
}

export function Swatch({ fill, colour }: Paint): ReactNode {
  return (
    <span className={clsx("size-3 shrink-0 rounded-xs", FILLS[fill])} style={painted(colour)} />
  );
}

export interface LegendEntry {
  readonly label: string;
  readonly mark: ReactNode;
}

export function Legend({
  entries,
  className,
}: {
  entries: readonly LegendEntry[];
  className?: string;
}): ReactNode {
  return (
    <ul
      aria-label="Legend"
      className={clsx("flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted", className)}
    >
      {entries.map(({ label, mark }) => (
        <li key={label} className="flex items-center gap-1.5 wrap-anywhere">
          {mark}
          {label}
        </li>
      ))}
    </ul>
  );
}

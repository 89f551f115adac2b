"use client";

/** Every node as one square. Squares of a band are one SVG path, so 5,000 nodes are a handful of elements. */
import { useRouter } from "next/navigation";
import { memo, type MouseEvent, type ReactNode, useState } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import type { HeatGroup } from "@/lib/views/pages/nodes";
import { Legend } from "../bars/stack";

type Cell = HeatGroup["cells"][number];

const tinted = (percent: number): string =>
  `color-mix(in oklab, var(--color-accent) ${percent}%, var(--color-surface))`;
const [INK, ON_COLOUR] = ["var(--color-ink)", "var(--color-surface)"];

/** In a square of side 10. Trouble and absence have shapes of their own. */
const SQUARE = "h9v9h-9z";
const BANDS = [
  { label: "empty", upTo: 0, fill: "var(--color-track)", text: INK, shape: SQUARE },
  { label: "1–25%", upTo: 25, fill: tinted(20), text: INK, shape: SQUARE },
  { label: "26–50%", upTo: 50, fill: tinted(38), text: INK, shape: SQUARE },
  { label: "51–75%", upTo: 75, fill: tinted(56), text: "light-dark(#000, #fff)", shape: SQUARE },
  { label: "76–99%", upTo: 99, fill: tinted(82), text: ON_COLOUR, shape: SQUARE },
  {
    label: "full",
    upTo: 100,
    fill: `color-mix(in oklab, var(--color-accent) 75%, ${INK})`,
    text: ON_COLOUR,
    shape: SQUARE,
  },
  {
    label: "over 100%",
    upTo: Infinity,
    fill: "var(--color-warning-fill)",
    text: "#000",
    shape: "h5.5l3.5 3.5v5.5h-9z",
  },
  {
    label: "not active",
    fill: "var(--color-edge)",
    text: INK,
    shape: "m1 2l1-1 2.5 2.5 2.5-2.5 1 1-2.5 2.5 2.5 2.5-1 1-2.5-2.5-2.5 2.5-1-1 2.5-2.5z",
  },
  { label: "has none", fill: "var(--color-track)", text: INK, shape: "m3 3h3v3h-3z" },
] as const;

type Band = (typeof BANDS)[number];

function bandOf(cell: Cell): Band {
  if (typeof cell !== "number") return cell === "none" ? BANDS[8] : BANDS[7];
  return BANDS.find((band) => "upTo" in band && cell <= band.upTo) ?? BANDS[6];
}

/** Up to this many columns, a square has room for its figure. */
const COLUMNS_WITH_FIGURES = 32;

function columnsFor(nodes: number): number {
  return Math.min(200, Math.max(nodes > 96 ? 48 : 28, Math.ceil(Math.sqrt(nodes * 8))));
}

function cornerOf(at: number, columns: number): [x: number, y: number] {
  return [(at % columns) * 10, Math.floor(at / columns) * 10];
}

const Squares = memo(function Squares({
  cells,
  columns,
}: {
  cells: HeatGroup["cells"];
  columns: number;
}): ReactNode {
  const paths = new Map<Band, string>();
  cells.forEach((cell, at) => {
    const band = bandOf(cell);
    paths.set(band, `${paths.get(band) ?? ""}M${cornerOf(at, columns).join(" ")}${band.shape}`);
  });
  return (
    <>
      {[...paths].map(([band, path]) => (
        <path key={band.label} d={path} style={{ fill: band.fill }} />
      ))}
      {columns <= COLUMNS_WITH_FIGURES &&
        cells.map((cell, at) => {
          const [x, y] = cornerOf(at, columns);
          return (
            typeof cell === "number" && (
              <text
                key={at}
                x={x + 4.5}
                y={y + 5.6}
                textAnchor="middle"
                fontSize={3.1}
                className="max-md:hidden"
                style={{ fill: bandOf(cell).text }}
              >
                {cell}
              </text>
            )
          );
        })}
    </>
  );
});

function Grid({
  cluster,
  group,
  columns,
}: {
  cluster: string;
  group: HeatGroup;
  columns: number;
}): ReactNode {
  const router = useRouter();
  const [pointed, setPointed] = useState<number>();
  const { names, cells } = group;
  const rows = Math.ceil(cells.length / columns);
  const squareAt = ({ currentTarget, clientX, clientY }: MouseEvent): number => {
    const box = currentTarget.getBoundingClientRect();
    const side = box.width / columns;
    return (
      Math.floor((clientY - box.top) / side) * columns + Math.floor((clientX - box.left) / side)
    );
  };
  const [name, cell] = [names[pointed ?? -1], cells[pointed ?? -1]];
  const [x, y] = cornerOf(pointed ?? 0, columns);
  return (
    <div className="relative">
      <svg
        role="img"
        aria-label={`Heat map of ${counted(cells.length, "node")}. The legend counts them by band, and the table lists them.`}
        viewBox={`0 0 ${columns * 10} ${rows * 10}`}
        className={name === undefined ? "w-full" : "w-full cursor-pointer"}
        onPointerMove={(event) => setPointed(squareAt(event))}
        onPointerLeave={() => setPointed(undefined)}
        onClick={(event) => {
          const clicked = names[squareAt(event)];
          if (clicked !== undefined) router.push(clusterPath(cluster, ["nodes", clicked]));
        }}
      >
        <Squares cells={cells} columns={columns} />
      </svg>
      {name !== undefined && (
        <div
          className="pointer-events-none absolute aspect-square outline-2 outline-ink"
          style={{
            left: `${(10 * x) / columns}%`,
            top: `${(10 * y) / rows}%`,
            width: `${90 / columns}%`,
          }}
        >
          <span
            role="tooltip"
            className={`absolute bottom-full z-10 mb-1.5 rounded bg-ink px-2 py-1 text-xs whitespace-nowrap text-surface ${x > columns * 5 ? "right-0" : "left-0"}`}
          >
            {name}: {typeof cell === "number" ? `${formatNumber(cell)}%` : cell}
          </span>
        </div>
      )}
    </div>
  );
}

export function HeatMap({
  cluster,
  groups,
}: {
  cluster: string;
  groups: readonly HeatGroup[];
}): ReactNode {
  const counts = new Map<Band, number>();
  for (const cell of groups.flatMap(({ cells }) => cells))
    counts.set(bandOf(cell), (counts.get(bandOf(cell)) ?? 0) + 1);
  const columns = columnsFor(groups.reduce((sum, { cells }) => sum + cells.length, 0));
  return (
    <div className="flex flex-col gap-3 px-4 pb-4">
      {groups.map((group) => (
        <div key={group.label ?? ""} className="flex flex-col gap-1">
          {group.label !== undefined && (
            <h3 className="text-xs font-medium wrap-anywhere">
              {group.label || "None"}{" "}
              <span className="font-normal text-muted">{counted(group.cells.length, "node")}</span>
            </h3>
          )}
          <Grid cluster={cluster} group={group} columns={columns} />
        </div>
      ))}
      <Legend
        entries={BANDS.filter((band) => counts.has(band)).map((band) => ({
          label: `${band.label}: ${counted(counts.get(band) ?? 0, "node")}`,
          mark: (
            <svg aria-hidden viewBox="0 0 9 9" className="size-3">
              <path d={`M0 0${band.shape}`} style={{ fill: band.fill }} />
            </svg>
          ),
        }))}
      />
    </div>
  );
}

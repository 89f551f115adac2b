import stringWidth from "string-width";
import { formatNumber } from "@/lib/model/format";
import { printable } from "./printable";

export type Cell = string | number | null | undefined;

export interface Column<Item> {
  readonly header: string;
  readonly cellOf: (item: Item) => Cell;
  /** Figures that are written as text, with their unit, also line up on the right. */
  readonly isFigure?: boolean;
}

const GAP = "  ";
const UNSET = "-";

function textOf(cell: Cell): string {
  return typeof cell === "number" ? formatNumber(cell, 6) : printable(cell || UNSET);
}

/** The header and a line for each item, aligned by the cells that a terminal gives each character. */
export function tableLines<Item>(
  columns: readonly Column<Item>[],
  items: readonly Item[],
): string[] {
  const padded = columns.map(({ header, cellOf, isFigure }) => {
    const cells = items.map(cellOf);
    const texts = [printable(header), ...cells.map(textOf)];
    const widths = texts.map((text) => stringWidth(text));
    const widest = widths.reduce((most, width) => Math.max(most, width));
    const isRight = isFigure ?? cells.some((cell) => typeof cell === "number");
    return texts.map((text, row) => {
      const padding = " ".repeat(widest - (widths[row] ?? 0));
      return isRight ? padding + text : text + padding;
    });
  });
  return Array.from({ length: items.length + 1 }, (_, row) =>
    padded
      .map((texts) => texts[row])
      .join(GAP)
      .trimEnd(),
  );
}

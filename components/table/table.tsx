import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { queryString } from "@/lib/model/paths";
import { Link } from "../ui/link";
import { type Address, changed } from "./address";
import { SteadyRows } from "./steady-rows";

export interface Column<Item> {
  readonly heading: string;
  /** In place of the heading's text. */
  readonly header?: ReactNode;
  /** The `sort` that a first click asks for; a second reverses it. */
  readonly sort?: string;
  /** `name` heads its row. `wide` takes a line of its own on a narrow screen. */
  readonly kind?: "name" | "number" | "wide" | "actions";
  /** In rem, if its kind's usual width would be too little. */
  readonly needs?: number;
  readonly className?: string;
  readonly cell: (item: Item) => ReactNode;
}

const ALIGNMENT = {
  name: "",
  number: "text-right whitespace-nowrap",
  wide: "wide",
  actions: "md:w-0 text-right whitespace-nowrap",
};

/** In rem, the least width at which a column of each kind reads well. */
const NEEDS = { name: 13, text: 9, number: 5.5, wide: 9.5, actions: 5 };

function directionOf(
  address: Address | undefined,
  sort: string | undefined,
): "ascending" | "descending" | undefined {
  const current = String(address?.parameters.sort);
  if (!sort || current.replace(/^-/, "") !== sort.replace(/^-/, "")) return undefined;
  return current.startsWith("-") ? "descending" : "ascending";
}

interface SortLinkProps {
  address: Address;
  sort: string;
  label?: string;
  children: ReactNode;
}

export function SortLink({ address, sort, label, children }: SortLinkProps): ReactNode {
  const direction = directionOf(address, sort);
  const column = sort.replace(/^-/, "");
  const next = !direction ? sort : direction === "ascending" ? `-${column}` : column;
  const Arrow = direction === "ascending" ? ArrowUp : ArrowDown;
  return (
    <Link
      href={changed(address, { sort: next })}
      scroll={false}
      aria-label={label}
      className={clsx(
        "inline-flex items-center gap-1 py-1 hover:text-accent",
        direction && "text-ink",
      )}
    >
      {children}
      {direction && <Arrow className="size-3" />}
    </Link>
  );
}

/** A cell with nothing to show. A narrow screen leaves it out. */
export function Nothing({ children }: { children: ReactNode }): ReactNode {
  return <span className="nothing text-xs text-muted">{children}</span>;
}

interface TableProps<Item> {
  label: string;
  address?: Address;
  columns: readonly Column<Item>[];
  items: readonly Item[];
  keyOf: (item: Item) => string;
  /** A heading to put above the item, where a new group begins. */
  groupOf?: (item: Item) => string | undefined;
  empty: ReactNode;
}

export function Table<Item>(props: TableProps<Item>): ReactNode {
  const { label, address, columns, items, keyOf, groupOf, empty } = props;
  if (items.length === 0) return <div className="border-t">{empty}</div>;
  const classOf = ({ kind = "name", className }: Column<Item>): string | undefined =>
    clsx(ALIGNMENT[kind], className) || undefined;

  const rows = items.map((item) => ({
    key: keyOf(item),
    group: groupOf?.(item),
    cells: columns.map((column) =>
      column.kind === "name" ? (
        <th key={column.heading} scope="row" className={classOf(column)}>
          {column.cell(item)}
        </th>
      ) : (
        <td
          key={column.heading}
          data-label={column.kind === "actions" ? undefined : column.heading}
          className={classOf(column)}
        >
          {column.cell(item)}
        </td>
      ),
    ),
  }));

  const needs = columns.reduce((sum, one) => sum + (one.needs ?? NEEDS[one.kind ?? "text"]), 0);
  return (
    // A container query takes no variable, but its `em` is the container's: see `stacked` in the styles.
    <div
      className="@container relative overflow-x-auto border-t"
      style={{ fontSize: `${needs / 50}rem` }}
    >
      <table aria-label={label} className="data-table">
        <thead>
          <tr>
            {columns.map((column) => {
              const { heading, header, sort, kind } = column;
              const sortable = sort && address && (
                <SortLink address={address} sort={sort}>
                  {heading}
                </SortLink>
              );
              return (
                <th
                  key={heading}
                  scope="col"
                  aria-sort={directionOf(address, sort)}
                  className={classOf(column)}
                >
                  {header ??
                    sortable ??
                    (kind === "actions" ? <span className="sr-only">{heading}</span> : heading)}
                </th>
              );
            })}
          </tr>
        </thead>
        <SteadyRows
          key={queryString(address?.parameters ?? {})}
          rows={rows}
          columns={columns.length}
        />
      </table>
    </div>
  );
}

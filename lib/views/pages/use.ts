import type { ClusterState } from "@/lib/engine/state";
import type { Use } from "@/lib/model/reported";
import { listUse, oversizedIn, totalUse } from "../api/use";
import type { PageQuery } from "../query";
import { type TablePage, tablePageOf } from "../select";
import { paletteOf, type RoleRef } from "./palette";

export interface UsePageRow extends Use {
  readonly workload: string;
  readonly role: RoleRef;
  readonly tasks: number;
  readonly running: number;
  readonly oversized: readonly string[];
}

export interface UseView {
  /** Of the listed workloads alone. */
  readonly total: (Use & { tasks: number }) | undefined;
  readonly oversized: number;
  readonly table: TablePage<UsePageRow>;
}

export function measuredUseView(state: ClusterState, query: PageQuery): UseView {
  const [{ rows, ordering }, palette] = [listUse(state, query), paletteOf(state)];
  return {
    total: totalUse(rows),
    oversized: rows.filter((row) => oversizedIn(row).length > 0).length,
    table: tablePageOf(rows, ordering, query.page, ({ book, containers: _containers, ...row }) => ({
      ...row,
      workload: book.record.name,
      role: palette(book.record.role),
      running: book.running,
      oversized: oversizedIn(row),
    })),
  };
}

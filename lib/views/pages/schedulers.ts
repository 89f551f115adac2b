import { quotaInForce, resourceNames } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import type { Amounts } from "@/lib/model/amounts";
import type { Quota } from "@/lib/model/records";
import { leftFor, listSchedulers } from "../api/schedulers";
import type { PageQuery } from "../query";
import { type TablePage, tablePageOf } from "../select";
import { paletteOf, type RoleRef } from "./palette";
import { type QuotaUse, quotaUseOf } from "./roles";

export interface SchedulerItem {
  readonly scheduler: string;
  /** How many schedulers it runs under. */
  readonly level: number;
  readonly host:
    { readonly name: string; readonly parent?: string; readonly runs: boolean } | undefined;
  readonly role: RoleRef | undefined;
  readonly quota: Quota | undefined;
  readonly running: number;
  readonly pending: number;
  readonly requested: Amounts;
  readonly left: Amounts;
  /** The role's, whichever scheduler's tasks they are. */
  readonly uses: readonly QuotaUse[];
}

export interface SchedulersView {
  readonly resources: readonly string[];
  readonly table: TablePage<SchedulerItem>;
}

export function hasSchedulers(state: ClusterState): boolean {
  return state.workloads.values().some(({ record }) => record.scheduler ?? record.hostsScheduler);
}

/** Undefined unless the query groups by scheduler. */
export function schedulersView(state: ClusterState, query: PageQuery): SchedulersView | undefined {
  if (query.group !== "scheduler") return undefined;
  const [resources, palette] = [resourceNames(state), paletteOf(state)];
  const { rows, ordering } = listSchedulers(state, query);
  return {
    resources,
    table: tablePageOf(rows, ordering, query.page, ({ scheduler, role, ...totals }) => {
      const { name, host, lineage } = scheduler;
      const book = role === undefined ? undefined : state.roles.get(role);
      return {
        ...totals,
        scheduler: name,
        level: lineage.length - 1,
        host: host && {
          name: host.record.name,
          parent: host.record.scheduler,
          runs: host.running > 0,
        },
        role: book && palette(book.path),
        quota: quotaInForce(book?.record),
        left: leftFor(state, role, resources),
        uses: book ? resources.map((resource) => quotaUseOf(state, book, resource)) : [],
      };
    }),
  };
}

import { findingsOf } from "@/lib/engine/findings/all";
import { SEVERITY_OF } from "@/lib/engine/findings/finding";
import { resourceNames, roleAccount, taskCounts } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { type Amounts, amountsFrom } from "@/lib/model/amounts";
import { firstRows } from "@/lib/model/first-rows";
import { listWorkloads } from "../api/workloads";
import { behind } from "../seen";
import { type FindingGroup, findingGroups } from "./findings";
import { clusterLoadOf, type Load } from "./load";
import { paletteOf } from "./palette";
import { rolesNearestLimit, type TightRole } from "./roles";
import { type WorkloadRow, workloadRowOf } from "./workloads";

const FINDINGS_PER_KIND = 2;
const ROWS = 6;

export interface OverviewView {
  readonly nodes: number;
  readonly running: number;
  readonly pending: number;
  readonly findings: { readonly total: number; readonly critical: number };
  readonly findingGroups: readonly FindingGroup[];
  readonly loads: readonly Load[];
  readonly nearestLimit: readonly TightRole[];
  readonly waiting: readonly WorkloadRow[];
  readonly waitingWorkloads: number;
  readonly waitingFor: Amounts;
}

export function overviewView(state: ClusterState, now: number): OverviewView {
  const [palette, resources] = [paletteOf(state), resourceNames(state)];
  const findings = findingsOf(state, now);
  const waiting = listWorkloads(state, { status: "pending", sort: "-pending" });
  return {
    nodes: state.nodes.size,
    ...taskCounts(state),
    findings: {
      total: findings.length,
      critical: findings.filter(({ kind }) => SEVERITY_OF[kind] === "critical").length,
    },
    findingGroups: findingGroups(state, findings, FINDINGS_PER_KIND),
    loads: resources.map((resource) => clusterLoadOf(state, resource, palette)),
    nearestLimit: rolesNearestLimit(state, palette, ROWS).nearest,
    waiting: firstRows(waiting.rows, waiting.ordering, ROWS).map((row) =>
      workloadRowOf(row, palette),
    ),
    waitingWorkloads: waiting.rows.length,
    waitingFor: amountsFrom(resources, (resource) =>
      behind(state).sight.reduce(
        (sum, top) => sum + roleAccount(state.roles.get(top), resource).waiting,
        0,
      ),
    ),
  };
}

import type { TaskKey } from "@/lib/model/records";
import { Layout, Terrains } from "./domains";
import { keepsApart, partitionOf, targetSizeOf } from "./partitions";
import type { ClusterState } from "./state";

/**
 * The layout of each partition that keeps its replicas apart, read from the state when it is first
 * asked for. Whoever then moves a task posts that to its layout.
 */
export class Layouts {
  private readonly terrains: Terrains;
  private readonly byWorkload = new Map<string, Map<number, Layout>>();

  constructor(private readonly state: ClusterState) {
    this.terrains = new Terrains(state);
  }

  /** Undefined where no such rule applies, as for a workload on every node. */
  of({ workload, index }: TaskKey): Layout | undefined {
    const book = this.state.workloads.get(workload);
    const target = book && keepsApart(book.record) ? targetSizeOf(book.record) : 0;
    if (!book || target === 0) return undefined;
    const { record, slots } = book;
    const layouts = this.byWorkload.get(workload) ?? new Map<number, Layout>();
    const partition = partitionOf(record, index);
    let layout = layouts.get(partition);
    if (!layout) {
      const { settings } = this.state.cluster;
      layout = new Layout(this.terrains.of(record), target, settings, record.apart !== undefined);
      for (let at = partition; at < slots.length; at += record.partitions ?? 1) {
        const node = this.state.nodes.get(slots[at]?.node ?? "");
        if (node) layout.post(node.record, 1);
      }
      this.byWorkload.set(workload, layouts.set(partition, layout));
    }
    return layout;
  }
}

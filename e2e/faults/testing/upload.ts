import { expect } from "vitest";
import { filesOf } from "@/bench/cluster-files";
import { largeCluster } from "@/bench/large-cluster";
import { PROGRESS_TYPE, type WriteStage } from "@/lib/model/progress";
import type { ImportOutcome } from "@/lib/views/api/schemas";
import { type ClusterClient, linesOf, type Reply } from "./client";

/** The benchmark's cluster as CSV files. A scale of 1 is 5,000 nodes and 150,000 tasks. */
export class Upload {
  readonly size: { nodes: number; workloads: number; tasks: number };
  private readonly form = new FormData();

  constructor(scale: number) {
    const cluster = largeCluster({ scale });
    const { nodes, workloads } = cluster;
    const tasks = workloads.reduce((sum, { replicas }) => sum + Number(replicas), 0);
    this.size = { nodes: nodes.length, workloads: workloads.length, tasks };
    for (const [kind, text] of Object.entries(filesOf(cluster))) {
      this.form.set(kind, new Blob([text]), `${kind}.csv`);
    }
  }

  async sendTo(
    { server, route }: ClusterClient,
    { key = "", onStage = (_stage: WriteStage) => {} } = {},
  ): Promise<Reply<ImportOutcome>> {
    const response = await fetch(`${server.url}/api/v1${route}/imports`, {
      method: "POST",
      headers: { accept: PROGRESS_TYPE, ...(key && { "idempotency-key": key }) },
      body: this.form,
    });
    if (!response.ok) return { status: response.status, body: await response.json() };
    for await (const line of linesOf(response)) {
      const said = JSON.parse(line);
      if (!said.stage) return said;
      onStage(said.stage);
    }
    throw new Error("The progress stream ended cleanly, but without a reply.");
  }

  /** For a cluster that holds nothing else. */
  async expectWholeIn(cluster: ClusterClient) {
    const { nodes, workloads, running, pending } = (await cluster.summary()).counts;
    expect({ nodes, workloads, tasks: running + pending }).toEqual(this.size);
  }
}

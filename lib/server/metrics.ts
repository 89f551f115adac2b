import { getHeapStatistics } from "node:v8";
import { Gauge, Registry } from "prom-client";
import { isRefusal } from "@/lib/model/refusal";
import { measureCluster, SERIES, type SetSeries } from "@/lib/views/metrics";
import { breathing } from "./breathe";
import type { Service } from "./service";

/** Made anew for each scrape, so that a role or a cluster that has gone leaves no series behind. */
export async function metricsResponse(service: Service, eventStreams: number): Promise<Response> {
  const registry = new Registry();
  const gauges = new Map(
    Object.entries(SERIES).map(([name, [help, ...labelNames]]) => [
      name,
      new Gauge<string>({ name: `apportion_${name}`, help, labelNames, registers: [registry] }),
    ]),
  );
  const set: SetSeries = (name, value, ...labels) =>
    gauges
      .get(name)
      ?.labels(...labels)
      .set(value);

  // The server's own health matters most when its database is down.
  const states = await service.all().catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
  });
  for (const state of states ?? []) await breathing(measureCluster(state, service.now(), set));
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  set("database_up", states ? 1 : 0);
  set("event_streams", eventStreams);
  set("heap_used_bytes", used);
  set("heap_limit_bytes", limit);
  set("resident_memory_bytes", process.memoryUsage.rss());
  set("start_time_seconds", Math.round(performance.timeOrigin / 1000));
  return new Response(await registry.metrics(), {
    headers: { "content-type": registry.contentType, "cache-control": "no-store" },
  });
}

/** What a node offers, from its machine, its manual capacity and the cluster's settings. */
import { resourcesIn } from "@/lib/model/amounts";
import { RATIO_SCALE } from "@/lib/model/fields";
import type { NodeRecord } from "@/lib/model/records";
import { metricOf, NO_CEILING, type Settings } from "@/lib/model/settings";

export interface CapacityDerivation {
  readonly resource: string;
  readonly machine: number | undefined;
  readonly manual: number | undefined;
  /** Which figure the capacity starts from. */
  readonly basis: "machine" | "manual" | "manual-cut-to-machine" | "load-metric" | "unlisted";
  /** The fraction of that figure which counts. */
  readonly percentage: number;
  readonly capacity: number;
  readonly normalCeiling: number;
  readonly hardCeiling: number;
}

function percentageFor(resource: string, settings: Settings): number {
  if (resource === "cpu") return settings.cpuPercentage;
  return resource === "memory" ? settings.memoryPercentage : 1;
}

/** Exact but for one rounding to the stored unit. */
function fractionOf(amount: number, fraction: number): number {
  if (fraction === 1 || amount === Infinity) return amount;
  const scale = BigInt(RATIO_SCALE);
  return Number((BigInt(amount) * BigInt(Math.round(fraction * RATIO_SCALE)) + scale / 2n) / scale);
}

function derive(node: NodeRecord, resource: string, settings: Settings): CapacityDerivation {
  const [machine, manual] = [node.machine[resource], node.capacity[resource]];
  const detected = settings.detectCapacity ? machine : undefined;
  const from = (
    basis: CapacityDerivation["basis"],
    amount: number,
    cut: boolean,
  ): CapacityDerivation => {
    const percentage = cut ? percentageFor(resource, settings) : 1;
    const capacity = fractionOf(amount, percentage);
    const { buffer, overbooking } = metricOf(settings, resource);
    const normalCeiling = fractionOf(capacity, 1 - buffer);
    // No overbooking gives a node what it has none of.
    const hardCeiling =
      overbooking === NO_CEILING ? capacity && Infinity : fractionOf(capacity, 1 + overbooking);
    return { resource, machine, manual, basis, percentage, capacity, normalCeiling, hardCeiling };
  };

  if (manual !== undefined) {
    return detected !== undefined && detected < manual
      ? from("manual-cut-to-machine", detected, settings.percentageAppliesToManual)
      : from("manual", manual, settings.percentageAppliesToManual);
  }
  if (detected !== undefined) return from("machine", detected, true);
  return settings.loadMetrics.includes(resource)
    ? from("load-metric", Infinity, false)
    : from("unlisted", 0, false);
}

export function deriveCapacity(node: NodeRecord, settings: Settings): CapacityDerivation[] {
  const loadMetrics = Object.fromEntries(settings.loadMetrics.map((metric) => [metric, 0]));
  return resourcesIn(node.machine, node.capacity, loadMetrics).map((resource) =>
    derive(node, resource, settings),
  );
}

/** What the system is taken to need of a machine. Nothing where the machine is unknown. */
export function systemNeed(node: NodeRecord, resource: string, settings: Settings): number {
  return fractionOf(node.machine[resource] ?? 0, settings.systemPercentage);
}

/** The resources with a buffer or overbooking, whose two ceilings differ. */
export function bandedResources(settings: Settings): string[] {
  return Object.keys(settings.metrics)
    .filter((resource) => settings.metrics[resource]?.buffer || isOverbooked(settings, resource))
    .sort();
}

export function isOverbooked(settings: Settings, resource: string): boolean {
  return Boolean(settings.metrics[resource]?.overbooking);
}

function bandsKey(settings: Settings): string {
  return bandedResources(settings)
    .map((resource) => {
      const { buffer, overbooking } = metricOf(settings, resource);
      return [resource, buffer, overbooking];
    })
    .join();
}

/** Whether every node has the same capacity and ceilings under both. */
export function deriveAlike(one: Settings, two: Settings): boolean {
  return (
    one.cpuPercentage === two.cpuPercentage &&
    one.memoryPercentage === two.memoryPercentage &&
    one.detectCapacity === two.detectCapacity &&
    one.percentageAppliesToManual === two.percentageAppliesToManual &&
    one.loadMetrics.join() === two.loadMetrics.join() &&
    bandsKey(one) === bandsKey(two)
  );
}

/** What is wrong with a node's capacity, whatever runs on it. */
import { formatAmount, formatPart, formatPercent, listed, ofResource } from "@/lib/model/format";
import { GOVERNED_RESOURCES, resourceNoun } from "@/lib/model/resources";
import type { Settings } from "@/lib/model/settings";
import { systemShortfall } from "../burst";
import { systemNeed } from "../capacity";
import { nodeAccount } from "../read";
import type { NodeBook } from "../state";
import type { Finding } from "./finding";

type NodeFinding = Omit<Finding, "subject">;

function aboveMachine(node: NodeBook): NodeFinding[] {
  const { name, capacity, machine } = node.record;
  return Object.entries(capacity).flatMap(([resource, manual]) => {
    const whole = machine[resource] ?? Infinity;
    if (manual <= whole) return [];
    const describe = (): string =>
      `${name} has a manual capacity of ${formatPart(resource, manual, whole, "on a machine of")}${ofResource(resource)}; placement counts ${formatAmount(resource, nodeAccount(node, resource).capacity)}.`;
    return [{ kind: "capacity-above-machine", resource, extent: manual / (whole || 1), describe }];
  });
}

function littleSystemRoom(node: NodeBook, resource: string, settings: Settings): NodeFinding[] {
  const lacks = systemShortfall(node, resource, settings);
  if (lacks === 0) return [];
  const { record } = node;
  const needs = systemNeed(record, resource, settings);
  const describe = (): string =>
    `${record.name} leaves its system ${formatPart(resource, needs - lacks, record.machine[resource] ?? 0, "of the machine's")}${ofResource(resource)}, less than the ${formatPercent(settings.systemPercentage)} it is taken to need, so it competes with the tasks.`;
  return [{ kind: "little-system-room", resource, extent: lacks / needs, describe }];
}

function withoutCapacity(node: NodeBook, { enforceCapacities }: Settings): NodeFinding[] {
  const { name, capacity: manual } = node.record;
  const capacityIn = (resource: string): number => nodeAccount(node, resource).capacity;
  const unlimited = GOVERNED_RESOURCES.filter((resource) => capacityIn(resource) === Infinity);
  const unknown = GOVERNED_RESOURCES.filter(
    (one) => unlimited.includes(one) || (capacityIn(one) === 0 && manual[one] === undefined),
  );
  const lacks = (resources: readonly string[]): string =>
    `${name} has no ${listed(resources.map(resourceNoun), "or")} capacity`;
  const findings: NodeFinding[] = [];
  if (unlimited.length > 0) {
    const describe = (): string =>
      `${lacks(unlimited)}, so it counts as unlimited and takes any request.`;
    findings.push({ kind: "capacity-unknown", extent: node.tasks.size, describe });
  }
  if (enforceCapacities && unknown.length > 0) {
    const describe = (): string =>
      `${lacks(unknown)}, so enforcement has nothing to hold its tasks to.`;
    findings.push({ kind: "enforcement-without-capacity", extent: node.tasks.size, describe });
  }
  return findings;
}

export function capacityFindings(node: NodeBook, settings: Settings): Finding[] {
  return [
    ...aboveMachine(node),
    ...GOVERNED_RESOURCES.flatMap((resource) => littleSystemRoom(node, resource, settings)),
    ...withoutCapacity(node, settings),
  ].map((finding) => ({ ...finding, subject: { kind: "node", name: node.record.name } }));
}

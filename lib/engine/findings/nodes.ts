import {
  contrast,
  counted,
  formatPart,
  formatPercent,
  listed,
  ofResource,
} from "@/lib/model/format";
import { GOVERNED_RESOURCES, resourceNoun } from "@/lib/model/resources";
import type { Settings } from "@/lib/model/settings";
import { nodeAccount } from "../read";
import type { ClusterState, NodeAccount, NodeBook } from "../state";
import { capacityFindings } from "./capacity";
import type { Finding } from "./finding";
import { firstAndOthers, misplacedFindings } from "./placement";

function percentOf(amount: number, capacity: number): string {
  return capacity > 0 ? ` (${formatPercent(amount / capacity)})` : "";
}

function overCapacity(name: string, resource: string, account: NodeAccount): Finding[] {
  const { capacity, normalCeiling, hardCeiling, requested, limits } = account;
  const idle = account.reserved - account.drawn;
  const subject = { kind: "node", name } as const;
  const findings: Finding[] = [];
  const load = (): string =>
    `${idle > 0 ? "requests and idle reservations" : "requests"} come to ${formatPart(resource, requested + idle, capacity)}${ofResource(resource)}${percentOf(requested + idle, capacity)}`;
  const extent = (requested + idle) / (capacity || 1);
  if (requested + idle > hardCeiling) {
    const describe = (): string => `${name} is overfull: ${load()}.`;
    findings.push({ kind: "requests-over-capacity", subject, resource, extent, describe });
  } else if (requested + idle > normalCeiling) {
    const band = hardCeiling > capacity ? "is overbooked" : "is using its buffer";
    const describe = (): string => `${name} ${band}: ${load()}.`;
    findings.push({ kind: "node-in-band", subject, resource, extent, describe });
  }
  // Limits that only repeat overfull requests are not news.
  if (limits > capacity && limits > requested) {
    findings.push({
      kind: "limits-over-capacity",
      subject,
      resource,
      extent: limits / (capacity || 1),
      describe: () => {
        const [sum, room] = contrast(resource, limits, capacity);
        return `${name} is overcommitted: its ${resourceNoun(resource)} limits add up to ${sum} on a capacity of ${room}${percentOf(limits, capacity)}, so its tasks cannot all burst at once.`;
      },
    });
  }
  return findings;
}

function describeUncapped(node: NodeBook, resources: readonly string[]): string {
  const uncapped = [...node.tasks].filter(({ spec }) =>
    resources.some((resource) => !spec.capped.includes(resource)),
  );
  const names = firstAndOthers(uncapped.map(({ workload }) => workload));
  const nouns = listed(resources.map(resourceNoun), "or");
  const governed = Math.max(...resources.map((resource) => nodeAccount(node, resource).capped));
  return `${node.record.name} runs ${counted(uncapped.length, "task")} with no ${nouns} limit (${names}), which can starve the ${counted(governed, "governed task")} there.`;
}

function loadFindings(node: NodeBook): Finding[] {
  const { name } = node.record;
  const findings: Finding[] = [];
  node.accounts.forEach((account, resource) => {
    if (Math.max(account.limits, account.requested + account.reserved) <= account.normalCeiling)
      return;
    findings.push(...overCapacity(name, resource, account));
  });

  const cappedIn = (resource: string): number => nodeAccount(node, resource).capped;
  const mixed = GOVERNED_RESOURCES.filter(
    (one) => cappedIn(one) > 0 && cappedIn(one) < node.tasks.size,
  );
  if (mixed.length > 0) {
    findings.push({
      kind: "uncapped-beside-governed",
      subject: { kind: "node", name },
      extent: node.tasks.size - Math.min(...mixed.map(cappedIn)),
      describe: () => describeUncapped(node, mixed),
    });
  }
  return findings;
}

const examined = new WeakMap<NodeBook, { settings: Settings; findings: readonly Finding[] }>();

/** Not for a draft's nodes. A finished book never changes, and most outlive many revisions. */
export function nodeFindings({ cluster }: ClusterState, node: NodeBook): readonly Finding[] {
  const { settings } = cluster;
  const known = examined.get(node);
  // Any other setting that bears on a node gives it a new book.
  const stillHolds =
    known?.settings.enforceCapacities === settings.enforceCapacities &&
    known.settings.systemPercentage === settings.systemPercentage;
  if (stillHolds) return known.findings;
  const findings = [
    ...loadFindings(node),
    ...capacityFindings(node, settings),
    ...misplacedFindings(node),
  ];
  examined.set(node, { settings, findings });
  return findings;
}

import {
  counted,
  formatAmount,
  formatPart,
  formatPercent,
  listed,
  ofResource,
} from "@/lib/model/format";
import { GOVERNED_RESOURCES, resourceNoun } from "@/lib/model/resources";
import { nodeAccount } from "../read";
import type { NodeAccount, NodeBook } from "../state";
import type { Finding } from "./finding";

function percentOf(amount: number, capacity: number): string {
  return capacity > 0 ? ` (${formatPercent(amount / capacity)})` : "";
}

function overCapacity(name: string, resource: string, account: NodeAccount): Finding[] {
  const { capacity, requested, limits } = account;
  const idle = account.reserved - account.drawn;
  const subject = { kind: "node", name } as const;
  const findings: Finding[] = [];
  if (requested + idle > capacity) {
    findings.push({
      kind: "requests-over-capacity",
      subject,
      resource,
      extent: (requested + idle) / (capacity || 1),
      describe: () =>
        `${name} is overfull: ${idle > 0 ? "requests and idle reservations" : "requests"} come to ${formatPart(resource, requested + idle, capacity)}${ofResource(resource)}${percentOf(requested + idle, capacity)}.`,
    });
  }
  // Limits that only repeat overfull requests are not news.
  if (limits > capacity && limits > requested) {
    findings.push({
      kind: "limits-over-capacity",
      subject,
      resource,
      extent: limits / (capacity || 1),
      describe: () =>
        `${name} is overcommitted: its ${resourceNoun(resource)} limits add up to ${formatAmount(resource, limits)} on a capacity of ${formatAmount(resource, capacity)}${percentOf(limits, capacity)}, so its tasks cannot all burst at once.`,
    });
  }
  return findings;
}

function describeUncapped(node: NodeBook, resources: readonly string[]): string {
  const uncapped = [...node.tasks].filter(({ spec }) =>
    resources.some((resource) => !spec.capped.includes(resource)),
  );
  const [first, ...others] = [...new Set(uncapped.map(({ workload }) => workload))].sort();
  const names = others.length > 0 ? `${first} and ${counted(others.length, "other")}` : first;
  const nouns = listed(resources.map(resourceNoun)).replace(" and ", " or ");
  const governed = Math.max(...resources.map((resource) => nodeAccount(node, resource).capped));
  return `${node.record.name} runs ${counted(uncapped.length, "task")} with no ${nouns} limit (${names}), which can starve the ${counted(governed, "governed task")} there.`;
}

function examine(node: NodeBook): Finding[] {
  const { name } = node.record;
  const findings: Finding[] = [];
  node.accounts.forEach((account, resource) => {
    if (Math.max(account.limits, account.requested + account.reserved) <= account.capacity) return;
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

const examined = new WeakMap<NodeBook, readonly Finding[]>();

/** Not for a draft's nodes. A finished book never changes, and most outlive many revisions. */
export function nodeFindings(node: NodeBook): readonly Finding[] {
  let findings = examined.get(node);
  if (!findings) examined.set(node, (findings = examine(node)));
  return findings;
}

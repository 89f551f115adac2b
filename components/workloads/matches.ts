import { counted, formatNumber, listed } from "@/lib/model/format";
import type { Matches } from "@/lib/views/api/matches";

export function usableNodes({ matching, tainted, inactive }: Matches): number {
  return matching - tainted - inactive;
}

/** "6 of 24 nodes match. It can start on 4: 2 are barred by a taint." */
export function describeMatches(matches: Matches): string {
  const { nodes, matching, tainted, inactive, unknownProperties } = matches;
  const those = (count: number, what: string): string[] =>
    count > 0 ? [`${formatNumber(count)} ${count === 1 ? "is" : "are"} ${what}`] : [];
  const barred = [...those(tainted, "barred by a taint"), ...those(inactive, "not active")];
  return [
    `${formatNumber(matching)} of ${counted(nodes, "node")} ${matching === 1 ? "matches" : "match"}.`,
    barred.length > 0 &&
      `It can start on ${formatNumber(usableNodes(matches))}: ${listed(barred)}.`,
    unknownProperties.length > 0 &&
      `No node has ${listed(
        unknownProperties.map((name) => `"${name}"`),
        "or",
      )}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

import type { ReactNode } from "react";
import type { NodeState } from "@/lib/model/records";
import { Badge } from "../ui/badge";

/** Nothing for an active node, so that the others stand out. */
export function StateBadge({ state }: { state: NodeState }): ReactNode {
  return (
    state !== "active" && <Badge tone={state === "down" ? "danger" : "neutral"}>{state}</Badge>
  );
}

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { FindingKind } from "@/lib/engine/findings/finding";
import type { FindingItem } from "@/lib/views/api/schemas";
import { Link } from "../ui/link";
import { SeverityIcon } from "../ui/notice";
import { Card } from "../ui/page";

export const FINDING_LABELS: Readonly<Record<FindingKind, string>> = {
  "requests-over-capacity": "Requests over capacity",
  "guarantees-unbacked": "Guarantees not backed",
  "role-past-limit": "Role past its limit",
  "role-near-limit": "Role near its limit",
  "limits-over-capacity": "Limits over capacity",
  "work-pending": "Waiting work",
  "no-eligible-node": "No node to run on",
  "uncapped-beside-governed": "Uncapped beside governed",
  "placement-broken": "Constraint or taint broken",
  "replicas-crowded": "Replicas too close",
  "enforcement-without-capacity": "Nothing to enforce",
  "capacity-unknown": "No capacity",
  "capacity-above-machine": "Capacity above the machine",
  "little-system-room": "Little room for the system",
  "setting-ignored": "Setting without effect",
  "node-in-band": "In the buffer, or overbooked",
  "reservation-idle": "Idle reservation",
};

interface FindingLineProps {
  finding: FindingItem;
  /** False on the page that shows the finding's cause. */
  linked?: boolean;
  withRemedy?: boolean;
  aside?: ReactNode;
}

export function FindingLine({
  finding,
  linked = true,
  withRemedy,
  aside,
}: FindingLineProps): ReactNode {
  return (
    <li className="flex flex-wrap items-start gap-x-6 gap-y-1 px-4 py-2.5">
      <span className="flex min-w-0 flex-1 basis-72 gap-2.5 wrap-anywhere">
        <SeverityIcon severity={finding.severity} />
        <span className="min-w-0">
          {linked ? (
            <Link href={finding.link} className="group hover:text-accent">
              {finding.message}
              <span className="whitespace-nowrap">
                &nbsp;
                <ChevronRight className="inline size-3.5 text-muted group-hover:text-accent" />
              </span>
            </Link>
          ) : (
            finding.message
          )}
          {withRemedy && <span className="block text-muted">{finding.remedy}</span>}
        </span>
      </span>
      {aside}
    </li>
  );
}

/** For the page of their subject. Nothing if there are none. */
export function FindingsCard({ findings }: { findings: readonly FindingItem[] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <Card>
      <ul aria-label="Findings" className="divide-y">
        {findings.map((finding) => (
          <FindingLine key={finding.message} finding={finding} linked={false} withRemedy />
        ))}
      </ul>
    </Card>
  );
}

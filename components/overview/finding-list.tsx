import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { FindingKind } from "@/lib/engine/findings/finding";
import type { FindingItem } from "@/lib/views/api/schemas";
import { Link } from "../ui/link";
import { SeverityIcon } from "../ui/notice";

export const FINDING_LABELS: Readonly<Record<FindingKind, string>> = {
  "requests-over-capacity": "Requests over capacity",
  "guarantees-unbacked": "Guarantees not backed",
  "role-past-limit": "Role past its limit",
  "role-near-limit": "Role near its limit",
  "limits-over-capacity": "Limits over capacity",
  "work-waiting": "Waiting work",
  "uncapped-beside-governed": "Uncapped beside governed",
  "reservation-idle": "Idle reservation",
};

interface FindingLineProps {
  finding: FindingItem;
  /** False on the page that shows the finding's cause. */
  linked?: boolean;
  aside?: ReactNode;
}

export function FindingLine({ finding, linked = true, aside }: FindingLineProps): ReactNode {
  return (
    <li className="flex flex-wrap items-start gap-x-6 gap-y-1 px-4 py-2.5">
      <span className="flex min-w-0 flex-1 basis-72 gap-2.5 wrap-anywhere">
        <SeverityIcon severity={finding.severity} />
        {linked ? (
          <Link href={finding.link} className="group hover:text-accent">
            {finding.message}
            <ChevronRight className="ml-1 inline size-3.5 text-muted group-hover:text-accent" />
          </Link>
        ) : (
          finding.message
        )}
      </span>
      {aside}
    </li>
  );
}

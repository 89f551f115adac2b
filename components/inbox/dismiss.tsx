"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { apiPath } from "@/lib/model/paths";
import { covers } from "@/lib/model/sight";
import { callApi } from "../forms/api";
import { useSheets } from "../forms/sheet-context";
import { useCaller } from "../shell/caller-context";
import { Button } from "../ui/button";

/** For the lead whom the answer is for, so that an operator cannot clear it unread. */
export function Dismiss({
  cluster,
  id,
  role,
}: {
  cluster: string;
  id: string;
  role: string;
}): ReactNode {
  const [router, { announceFailure }, { access }] = [useRouter(), useSheets(), useCaller()];
  if (access.isOperator || !covers(access.leads, role)) return null;
  const dismiss = (): void =>
    void callApi(apiPath(cluster, ["quota-requests", id, "answer"]), "POST", {
      decision: "dismiss",
    }).then(() => router.refresh(), announceFailure);
  return (
    <Button variant="quiet" onClick={dismiss}>
      Dismiss
    </Button>
  );
}

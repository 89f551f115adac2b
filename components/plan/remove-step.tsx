"use client";

import { X } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useTransition } from "react";
import type { DraftRecord } from "@/lib/model/drafts";
import { useSheets } from "../forms/sheet-context";
import { saveSteps } from "../forms/step-form";
import { useCluster } from "../shell/cluster-context";
import { Button } from "../ui/button";

export function RemoveStep({ draft, at }: { draft: DraftRecord; at: number }): ReactNode {
  const { id } = useCluster();
  const { announce, announceFailure } = useSheets();
  const router = useRouter();
  const [removing, startRemoving] = useTransition();
  const remove = async (): Promise<void> => {
    await saveSteps(id, draft, draft.steps.toSpliced(at, 1)).then(
      () => announce("Step removed."),
      announceFailure,
    );
    router.refresh();
  };
  return (
    <Button
      variant="quiet"
      aria-label={`Remove step ${at + 1}`}
      disabled={removing}
      onClick={() => startRemoving(remove)}
    >
      <X />
    </Button>
  );
}

import type { ReactNode } from "react";
import { NotFound } from "@/components/shell/dead-ends";
import { LeadViewBanner } from "@/components/shell/lead-view";
import { loadVisitor } from "@/lib/server/pages";

/** In a lead's view every other cluster is not found, and the banner says why. */
export default async function NotFoundPage(): Promise<ReactNode> {
  return (
    <>
      <LeadViewBanner view={(await loadVisitor())?.caller.view} />
      <NotFound />
    </>
  );
}

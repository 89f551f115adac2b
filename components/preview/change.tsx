import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";

/** "4 → 6", or just the one value where nothing changes. */
export function Change({ before, after }: { before: string; after: string }): ReactNode {
  if (before === after) return <span className="text-muted">{after}</span>;
  return (
    <span>
      <span className="text-muted">{before}</span>
      <ArrowRight aria-hidden className="mx-1 inline size-3 text-muted" />
      <span className="sr-only"> to </span>
      <span className="font-medium">{after}</span>
    </span>
  );
}

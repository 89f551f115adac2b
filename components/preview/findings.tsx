import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { formatNumber } from "@/lib/model/format";
import type { Impact } from "@/lib/views/api/impact-schema";
import { SeverityIcon } from "../ui/notice";

/** The findings that appear and clear. */
export function FindingChanges({ impact, most }: { impact: Impact; most: number }): ReactNode {
  return (["appear", "clear"] as const).map((side) => {
    const { count, first } = impact[side];
    if (count === 0) return null;
    const title = side === "appear" ? "Findings that appear" : "Findings that clear";
    return (
      <div key={side}>
        <p className="mb-1 text-xs font-medium text-muted">{title}</p>
        <ul aria-label={title} className="flex flex-col gap-1">
          {first.slice(0, most).map(({ message, severity }) => (
            <li key={message} className="flex gap-2">
              {side === "appear" ? (
                <SeverityIcon severity={severity} />
              ) : (
                <Check className="mt-0.5 size-4 shrink-0 text-accent" />
              )}
              <span className={side === "clear" ? "min-w-0 text-muted" : "min-w-0"}>{message}</span>
            </li>
          ))}
          {count > most && (
            <li className="pl-6 text-muted">and {formatNumber(count - most)} more</li>
          )}
        </ul>
      </div>
    );
  });
}

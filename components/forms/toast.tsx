import { Check, OctagonAlert } from "lucide-react";
import type { ReactNode } from "react";

export interface Announcement {
  readonly message: string;
  readonly isFailure?: boolean;
}

/** Always in the page, since a screen reader only follows a region that was there before. */
export function Toast({ announcement }: { announcement: Announcement | undefined }): ReactNode {
  const Icon = announcement?.isFailure ? OctagonAlert : Check;
  return (
    <div
      role="status"
      aria-live="polite"
      className="pointer-events-none fixed inset-x-4 bottom-5 z-50 flex justify-center"
    >
      {announcement && (
        <p
          className={`flex items-center gap-2 rounded-lg px-4 py-2.5 wrap-anywhere text-surface shadow-lg ${announcement.isFailure ? "bg-danger" : "bg-ink"}`}
        >
          <Icon className="size-4 shrink-0" />
          {announcement.message}
        </p>
      )}
    </div>
  );
}

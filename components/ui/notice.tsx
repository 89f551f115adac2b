import clsx from "clsx";
import { Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const LOOKS = {
  critical: { Icon: OctagonAlert, colour: "text-danger", label: "Critical" },
  error: { Icon: OctagonAlert, colour: "text-danger", label: "Error" },
  warning: { Icon: TriangleAlert, colour: "text-warning", label: "Warning" },
  notice: { Icon: Info, colour: "text-muted", label: "Notice" },
  info: { Icon: Info, colour: "text-muted", label: "Note" },
} as const;

export function SeverityIcon({ severity }: { severity: keyof typeof LOOKS }): ReactNode {
  const { Icon, colour, label } = LOOKS[severity];
  return (
    <Icon
      role="img"
      aria-hidden={false}
      aria-label={label}
      className={clsx("mt-0.5 size-4 shrink-0", colour)}
    />
  );
}

export function ErrorNotice({ children }: { children: ReactNode }): ReactNode {
  return (
    <div role="alert" className="flex gap-2.5 rounded-md bg-danger-soft p-3 wrap-anywhere">
      <SeverityIcon severity="error" />
      <div className="min-w-0">{children}</div>
    </div>
  );
}

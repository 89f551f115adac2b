import clsx from "clsx";
import type { ReactNode } from "react";

const TONES = {
  neutral: "bg-sunken text-muted",
  accent: "bg-accent-soft text-accent",
  warning: "bg-warning-soft text-warning",
  danger: "bg-danger-soft text-danger",
} as const;

export type Tone = keyof typeof TONES;

export function Badge({
  tone = "neutral",
  children,
}: {
  tone?: Tone;
  children: ReactNode;
}): ReactNode {
  return (
    <span
      className={clsx("rounded px-1.5 py-px text-xs font-medium whitespace-nowrap", TONES[tone])}
    >
      {children}
    </span>
  );
}

/** Labels, taints and the like. Nothing if there are none. */
export function Chips({ texts }: { texts: readonly string[] }): ReactNode {
  if (texts.length === 0) return null;
  return (
    <span className="flex flex-wrap gap-1">
      {texts.map((text, at) => (
        <span key={at} className="rounded bg-sunken px-1.5 text-xs leading-5 wrap-anywhere">
          {text}
        </span>
      ))}
    </span>
  );
}

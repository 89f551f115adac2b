import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "bg-accent text-on-accent h-8 px-3 hover:opacity-90",
  danger: "bg-danger text-surface h-8 px-3 hover:opacity-90",
  plain: "border-edge bg-surface hover:bg-sunken h-8 border px-3",
  quiet: "text-accent hover:bg-accent-soft h-7 px-2",
} as const;

export type ButtonVariant = keyof typeof VARIANTS;

export function buttonClass(variant: ButtonVariant = "plain", className?: string): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap disabled:opacity-50 aria-disabled:opacity-50 [&_svg]:size-4",
    VARIANTS[variant],
    className,
  );
}

export type ButtonProps = ComponentProps<"button"> & { variant?: ButtonVariant };

export function Button({ variant, className, ...props }: ButtonProps): ReactNode {
  return <button type="button" className={buttonClass(variant, className)} {...props} />;
}

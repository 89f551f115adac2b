import type { ReactNode } from "react";

/** Runs along the top of the window while a page loads. A quick load never shows it. */
export function LoadingBar(): ReactNode {
  return (
    <span aria-hidden className="fixed top-0 left-0 z-50 h-0.5 w-1/3 animate-loading bg-accent" />
  );
}

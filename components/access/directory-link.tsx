"use client";

import type { ReactNode } from "react";
import { useCaller } from "../shell/caller-context";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";

export function DirectoryLink(): ReactNode {
  const { kind, admin } = useCaller().caller;
  if (kind === "trusted" || !admin) return null;
  return (
    <Link href="/settings" className={buttonClass()}>
      People and tokens
    </Link>
  );
}

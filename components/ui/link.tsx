"use client";

import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { LoadingBar } from "./loading-bar";

function Pending(): ReactNode {
  return useLinkStatus().pending ? <LoadingBar /> : null;
}

/** Never prefetches: every page is live, and a table has hundreds of links. */
export function Link({ children, ...props }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...props}>
      {children}
      <Pending />
    </NextLink>
  );
}

"use client";

import type { ReactNode } from "react";
import { Button, buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { Page } from "../ui/page";

export function NotFound(): ReactNode {
  return (
    <Page
      title="Not found"
      lead="Nothing has this address. It may have been removed, or the address mistyped."
    >
      <Link href="/" className={buttonClass("plain", "self-start")}>
        Go to the start
      </Link>
    </Page>
  );
}

export function LoadFailed({ retry }: { retry: () => void }): ReactNode {
  return (
    <Page
      title="This page could not be loaded"
      lead="The server or its database did not answer as it should. The server's log has the details."
    >
      <Button className="self-start" onClick={() => retry()}>
        Try again
      </Button>
    </Page>
  );
}

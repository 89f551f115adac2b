import type { ReactNode } from "react";
import type { Caller } from "@/lib/model/grants";
import { SheetHost } from "../forms/sheet-host";
import { AccountMenu } from "./account-menu";
import { CallerProvider } from "./caller-context";
import { LeadViewBanner } from "./lead-view";
import { Logo } from "./logo";

/** Around a page that belongs to no one cluster. */
export function ServerFrame({
  caller,
  children,
}: {
  caller: Caller;
  children: ReactNode;
}): ReactNode {
  return (
    <CallerProvider caller={caller}>
      <SheetHost>
        <LeadViewBanner view={caller.view} />
        <main tabIndex={-1} className="mx-auto max-w-5xl pt-10 outline-none">
          <div className="flex items-center justify-between gap-4 px-4 md:px-8">
            <Logo />
            <AccountMenu />
          </div>
          {children}
        </main>
      </SheetHost>
    </CallerProvider>
  );
}

"use client";

/** Who is looking, so that a page offers only what they may do. The server is what enforces it. */
import { createContext, type ReactNode, use } from "react";
import { type Access, accessTo, meets, type Need } from "@/lib/access/access";
import type { Caller } from "@/lib/model/grants";

const CallerContext = createContext<{ caller: Caller; access: Access } | undefined>(undefined);

export function CallerProvider({
  caller,
  cluster = "",
  children,
}: {
  caller: Caller;
  cluster?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <CallerContext value={{ caller, access: accessTo(caller, cluster) }}>{children}</CallerContext>
  );
}

export function useCaller(): { caller: Caller; access: Access } {
  const value = use(CallerContext);
  if (!value) throw new Error("This component belongs inside a CallerProvider");
  return value;
}

export function Only({ need, children }: { need: Need; children: ReactNode }): ReactNode {
  return meets(useCaller().access, need) ? children : null;
}

"use client";

/** Drawn from its figures on the client's side, since a page of bars as elements is far more to send. */
import type { ReactNode } from "react";
import type { Load } from "@/lib/views/pages/load";
import { LimitsText, LoadBar, RequestedText } from "../bars/load-bar";

export function LoadCell({ load, reach }: { load: Load; reach: number }): ReactNode {
  return (
    <>
      <LoadBar load={load} reach={reach} />
      <div className="mt-1 flex flex-wrap justify-between gap-x-3 text-xs">
        <RequestedText load={load} />
        <LimitsText load={load} />
      </div>
    </>
  );
}

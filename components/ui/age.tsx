"use client";

import { type ReactNode, useSyncExternalStore } from "react";
import { formatDuration } from "@/lib/model/format";
import { Time } from "./time";

const TICK_MS = 5_000;

function onTick(tell: () => void): () => void {
  const timer = setInterval(tell, TICK_MS);
  return () => clearInterval(timer);
}

/** The time, to a few seconds. Undefined on the server, whose clock would not match the reader's. */
export function useNow(): number | undefined {
  return useSyncExternalStore(
    onTick,
    () => Math.floor(Date.now() / TICK_MS) * TICK_MS,
    () => undefined,
  );
}

/** "3 hours ago", kept up to date. */
export function Age({ at }: { at: number }): ReactNode {
  const now = useNow();
  if (now === undefined) return <Time at={at} />;
  return (
    <time dateTime={new Date(at).toISOString()} title={new Date(at).toLocaleString("en-GB")}>
      {now - at < TICK_MS ? "just now" : `${formatDuration(now - at)} ago`}
    </time>
  );
}

"use client";

import { type ReactNode, useSyncExternalStore } from "react";

const neverChanges = (): (() => void) => () => {};

/** A moment in the reader's own zone. The server cannot know that, so it renders UTC first. */
export function Time({ at }: { at: number }): ReactNode {
  const inBrowser = useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
  const date = new Date(at);
  const text = inBrowser
    ? date.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })
    : `${date.toISOString().slice(0, 16).replace("T", " ")} UTC`;
  return (
    <time dateTime={date.toISOString()} className="whitespace-nowrap">
      {text}
    </time>
  );
}

import { useEffect, useRef } from "react";
import { apiPath, type Parameters } from "@/lib/model/paths";
import { callApi, FormError } from "./api";

type Item = Readonly<Record<string, unknown>>;

/** Where the API shows the record that a form replaces. With no `list`, it is the cluster itself. */
export interface EditedRecord {
  readonly list?: string;
  readonly filter?: Parameters;
  /** Picks it out, where the filter leaves several. */
  readonly find?: Readonly<Record<string, string>>;
  /** The members that the form writes. */
  readonly fields: readonly string[];
}

async function readRecord(
  cluster: string,
  { list, filter, find = {}, fields }: EditedRecord,
): Promise<string> {
  const reply = await callApi<Item & { items?: Item[] }>(apiPath(cluster, list, filter));
  const isIt = (item: Item): boolean =>
    Object.entries(find).every(([key, value]) => item[key] === value);
  const record = (reply.items ?? [reply]).find(isIt);
  return JSON.stringify(fields.map((field) => record?.[field]));
}

/**
 * A form sends the whole record as it was when the form opened, and would undo an edit made since.
 * This gives a check that refuses such a save, once for each such edit.
 */
export function useChangeGuard(
  cluster: string,
  edited: EditedRecord | undefined,
): () => Promise<void> {
  const seen = useRef<Promise<string | undefined>>(undefined);
  useEffect(() => {
    seen.current ??= edited && readRecord(cluster, edited).catch(() => undefined);
  });
  return async () => {
    if (!edited) return;
    const [before, now] = [await seen.current, await readRecord(cluster, edited)];
    seen.current = Promise.resolve(now);
    if (before === undefined || before === now) return;
    throw new FormError(
      "This has been changed since you opened the form. Cancel to see it, or save again to replace that change.",
    );
  };
}

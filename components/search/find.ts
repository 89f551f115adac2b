import { apiPath } from "@/lib/model/paths";
import type { Search } from "@/lib/views/api/search";
import { callApi } from "../forms/api";
import type { Found } from "./entries";
import { readVerb } from "./record-actions";

const HITS = 20;
const OBJECTS = 6;

export function nothingFound(text: string): Found {
  return { text, hits: [], total: 0 };
}

/** Asks the server for the text as a name and, if it holds a verb, for the rest of it too. */
export async function find(cluster: string, text: string, signal?: AbortSignal): Promise<Found> {
  const ask = (q: string, limit: number, kind?: string): Promise<Search> =>
    callApi(apiPath(cluster, "search", { q, limit, kind }), "GET", undefined, signal);
  const phrase = readVerb(text);
  const [{ items: hits, total }, ...objects] = await Promise.all([
    ask(text, HITS),
    ...(phrase?.kinds.map((kind) => ask(phrase.name, OBJECTS, kind)) ?? []),
  ]);
  return {
    text,
    hits,
    total,
    objects: phrase && {
      verb: phrase.verb,
      isNamed: phrase.name !== "",
      hits: objects.flatMap(({ items }) => items),
    },
  };
}

import { useEffect, useState } from "react";
import type { Diagnostic } from "@/lib/model/imports";
import { apiPath } from "@/lib/model/paths";
import { PROGRESS_TYPE } from "@/lib/model/progress";
import type { ReplayResult } from "@/lib/views/api/replay";
import { FormError } from "../forms/api";
import { followLines } from "../forms/lines";
import { bodyOf, type Draft } from "./draft";

export interface Fault {
  readonly message: string;
  readonly field?: string;
  readonly diagnostics?: readonly Diagnostic[];
}

/** One press of the button. A new object is a new run, even of the same draft. */
export interface Run {
  readonly draft: Draft;
}

export interface Outcome {
  readonly progress?: number;
  readonly result?: ReplayResult;
  readonly fault?: Fault;
}

const UNSENT =
  "The server did not answer. If a file has changed since you chose it, choose it again.";

async function send(
  cluster: string,
  draft: Draft,
  signal: AbortSignal,
  onProgress: (line: { progress: number }) => void,
): Promise<Outcome> {
  try {
    const request = { method: "POST", body: bodyOf(draft), headers: { accept: PROGRESS_TYPE } };
    const response = await fetch(apiPath(cluster, "replays"), { ...request, signal });
    const reply = await followLines<{ progress: number }, ReplayResult>(response, onProgress);
    if (!("error" in reply)) return { result: reply };
    const { detail: message, field } = reply.error;
    return { fault: { message, field, diagnostics: reply.diagnostics } };
  } catch (error) {
    return { fault: error instanceof FormError ? error : { message: UNSENT } };
  }
}

/** Follows the run. One that is replaced or taken away is cancelled, and never heard from again. */
export function useReplay(cluster: string, run: Run | undefined): Outcome {
  const [heard, setHeard] = useState<{ run: Run; outcome: Outcome }>();
  useEffect(() => {
    if (!run) return;
    const controller = new AbortController();
    const hear = (outcome: Outcome): void => {
      if (!controller.signal.aborted) setHeard({ run, outcome });
    };
    void send(cluster, run.draft, controller.signal, hear).then(hear);
    return () => controller.abort();
  }, [cluster, run]);
  if (!run) return {};
  return heard?.run === run ? heard.outcome : { progress: 0 };
}

/** Sends files to the import route, and follows their progress. */
import { apiPath } from "@/lib/model/paths";
import { PROGRESS_TYPE, type WriteStage } from "@/lib/model/progress";
import type { Failure, ImportOutcome } from "@/lib/views/api/schemas";
import { UNREACHABLE } from "../forms/api";
import { followLines } from "../forms/lines";
import type { ChosenFile } from "./choose";

export interface ImportPlan {
  readonly cluster: string;
  readonly files: readonly ChosenFile[];
  readonly options: Readonly<Record<string, string>>;
}

export type ImportReply =
  { outcome: ImportOutcome; failure?: never } | { failure: Failure; outcome?: never };

export type Stage = "uploading" | WriteStage;

async function follow(response: Response, onStage: (stage: Stage) => void): Promise<ImportReply> {
  const body = await followLines<{ stage: WriteStage }, ImportOutcome>(response, ({ stage }) =>
    onStage(stage),
  );
  return "error" in body ? { failure: body } : { outcome: body };
}

/** With no `digest` this is a dry run. With one, it applies what that dry run showed. */
export async function sendImport(
  { cluster, files, options }: ImportPlan,
  { digest, signal }: { digest?: string; signal?: AbortSignal },
  onStage: (stage: Stage) => void,
): Promise<ImportReply> {
  const body = new FormData();
  for (const { field, file, path } of files) body.append(field, file, path);
  for (const [name, value] of Object.entries({ ...options, digest }))
    body.append(name, value ?? "");
  onStage("uploading");
  try {
    const path = apiPath(cluster, "imports", { dryRun: digest ? undefined : "true" });
    return await follow(
      await fetch(path, { method: "POST", body, signal, headers: { accept: PROGRESS_TYPE } }),
      onStage,
    );
  } catch {
    // A browser also refuses to send a file that has been edited since it was chosen.
    const unsent =
      "The files could not be sent. If one has changed since you chose it, choose it again.";
    const message = digest ? UNREACHABLE : unsent;
    return { failure: { error: { code: "unreachable", message, detail: message } } };
  }
}

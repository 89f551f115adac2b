import { PROGRESS_TYPE } from "@/lib/model/progress";
import { readImport } from "@/lib/server/http/input";
import { route } from "@/lib/server/http/route";
import { progressStream } from "@/lib/server/http/streams";
import { importFiles } from "@/lib/server/imports";

export const POST = route<{ cluster: string }>(async ({ request, params, query, service }) => {
  const upload = await readImport(request, query);
  return request.headers.get("accept") === PROGRESS_TYPE
    ? progressStream((onStage) => importFiles(service, params.cluster, { ...upload, onStage }))
    : importFiles(service, params.cluster, upload);
});

import { PROGRESS_TYPE } from "@/lib/model/progress";
import { readImport } from "@/lib/server/http/input";
import { methods, route } from "@/lib/server/http/route";
import { progressStream } from "@/lib/server/http/streams";
import { importFiles } from "@/lib/server/imports";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: route<{ cluster: string }>(async ({ request, params, query, service }) => {
    service.require(params.cluster, "operator");
    const upload = await readImport(request, query);
    return request.headers.get("accept") === PROGRESS_TYPE
      ? progressStream(request, (onStage) =>
          importFiles(service, params.cluster, { ...upload, onStage }),
        )
      : importFiles(service, params.cluster, upload);
  }),
});

import { ANY_QUERY } from "@/lib/server/http/query";
import { methods, route } from "@/lib/server/http/route";
import { withProgress } from "@/lib/server/http/streams";
import { readImport } from "@/lib/server/http/uploads";
import { importFiles } from "@/lib/server/imports";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: route<{ cluster: string }, typeof ANY_QUERY>(
    async ({ request, params, query, service }) => {
      service.require(params.cluster, "operator");
      const upload = await readImport(request, query);
      return withProgress(request, (sendLine) =>
        importFiles(service, params.cluster, {
          ...upload,
          onStage: (stage) => sendLine({ stage }),
        }),
      );
    },
    { query: ANY_QUERY },
  ),
});

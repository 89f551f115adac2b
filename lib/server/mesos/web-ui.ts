/** The addresses of Mesos's own pages, which lead to ours. */
import { clusterPath } from "@/lib/model/paths";
import { NONCE_HEADER } from "../http/page-headers";
import type { Endpoint } from "./endpoints";

/** A browser keeps what follows `#` to itself, so this hands it over as a path. */
const forwarder = (
  nonce: string | null,
): string => `<!doctype html><html lang="en"><title>Apportion</title><script nonce="${nonce}">
location.replace(location.pathname.replace(/\\/$/, "") + "/ui/" + (location.hash.replace(/^#\\/*/, "") || "home"));
</script>`;

const PAGES = new Map([
  ["roles", "roles"],
  ["agents", "nodes"],
  ["slaves", "nodes"],
  ["frameworks", "workloads"],
]);

/** `ui/` is followed by the page's path. */
export const WEB_UI: ReadonlyMap<string, Endpoint> = new Map(
  Object.entries<Endpoint>({
    "": {
      GET: ({ request }) =>
        new Response(forwarder(request.headers.get(NONCE_HEADER)), {
          headers: { "content-type": "text/html; charset=utf-8" },
        }),
    },
    "ui/": {
      GET({ state, rest }) {
        const [theirs = "", agentId] = rest.split("/");
        const page = PAGES.get(theirs);
        const agent = page === "nodes" ? agentId : undefined;
        const node = state.nodes.values().find(({ record }) => record.agentId === agent);
        const location = node
          ? clusterPath(state.cluster.id, ["nodes", node.record.name])
          : clusterPath(state.cluster.id, page ? [page] : [], { q: agent });
        return new Response(null, { status: 302, headers: { location } });
      },
    },
  }),
);

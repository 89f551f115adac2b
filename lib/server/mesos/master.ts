/** A cluster as a Mesos master: which cluster, which endpoint, which method. */
import type { ClusterState } from "@/lib/engine/state";
import { Refusal } from "@/lib/model/refusal";
import { ANY_QUERY } from "../http/query";
import { route } from "../http/route";
import type { Service } from "../service";
import { ENDPOINTS } from "./endpoints";
import { failureReply, textReply } from "./replies";
import { WEB_UI } from "./web-ui";

async function defaultCluster(service: Service): Promise<ClusterState> {
  const chosen = process.env.APPORTION_DEFAULT_CLUSTER;
  if (chosen) {
    const state = await service.find(chosen);
    if (state) return state;
    throw new Refusal(
      "not-found",
      `APPORTION_DEFAULT_CLUSTER is "${chosen}", which is no cluster.`,
    );
  }
  const [only, ...others] = (await service.all()).filter(
    ({ cluster }) => cluster.mode === "managed",
  );
  if (!only) {
    throw new Refusal("not-found", "This server has no managed cluster. Use /clusters/{id}/mesos.");
  }
  if (others.length === 0) return only;
  throw new Refusal(
    "invalid",
    "This server has several managed clusters. Use /clusters/{id}/mesos, or set APPORTION_DEFAULT_CLUSTER to the one that /mesos stands for.",
  );
}

export const master = route<{ cluster?: string; path?: string[] }, typeof ANY_QUERY>(
  async (call) => {
    const { request, params, query, service } = call;
    const path = (params.path ?? []).join("/").replace(/^master\//, "");
    const [, name = path, rest = ""] = /^(quota\/|ui\/)(.*)$/s.exec(path) ?? [];
    const endpoint = ENDPOINTS.get(name) ?? WEB_UI.get(name);
    if (!endpoint) return textReply(404, "Apportion does not serve this path of Mesos's.");
    const handle = endpoint[request.method === "HEAD" ? "GET" : request.method];
    if (!handle) {
      const allow = Object.keys(endpoint).join(", ");
      return textReply(405, `This path takes ${allow}, not ${request.method}.`, { allow });
    }
    const state = await (params.cluster === undefined
      ? defaultCluster(service)
      : service.get(params.cluster));
    return handle({ request, query, service, state, rest });
  },
  { query: ANY_QUERY, refuse: failureReply },
);

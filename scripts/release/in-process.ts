/** The API's own routes on a store, with no server. What they answer is stable, as the store's insides are not. */
import { pathToFileURL } from "node:url";
import { API_ROOT } from "@/lib/model/paths";
import type { Route } from "@/lib/server/http/route";
import { log } from "@/lib/server/log";
import { runtime } from "@/lib/server/runtime";
import { Service } from "@/lib/server/service";
import type { Store } from "@/lib/store/store";
import { filesIn, inProject } from "../support/project.js";

/** It also signs the session that a release's database holds. */
const ADMIN_TOKEN = "the-admin-token-of-a-sample";

type Params = Record<string, string>;

const ROUTES = filesIn(`app${API_ROOT}`).map((file) => ({
  url: pathToFileURL(inProject("app", API_ROOT, file)).href,
  pattern: new RegExp(`^/${file.replace(/\[(\w+)\]/g, "(?<$1>[^/]+)")}$`),
}));

/** From now on, the routes answer from this store. */
export function serveFrom(store: Store, now: () => number): Service {
  log.level = "warn";
  const service = new Service(store, now, { adminToken: ADMIN_TOKEN });
  runtime().service = Promise.resolve(service);
  return service;
}

/** `call` is such as "GET /clusters", below the API's root. It is an administrator's unless `headers` say otherwise. */
export async function send(call: string, body?: object, headers?: Params): Promise<Response> {
  const [method = "", address] = call.split(" ");
  const url = new URL(`http://localhost${API_ROOT}${address}`);
  const file = `${url.pathname.slice(API_ROOT.length)}/route.ts`;
  const route = ROUTES.find(({ pattern }) => pattern.test(file));
  const handlers: Record<string, Route<Params>> = route ? await import(route.url) : {};
  const request = new Request(url, {
    method,
    body: body instanceof FormData ? body : JSON.stringify(body),
    headers: { host: url.host, authorization: `Bearer ${ADMIN_TOKEN}`, ...headers },
  });
  const params = Promise.resolve({ ...route?.pattern.exec(file)?.groups });
  const reply = await handlers[method]?.(request, { params });
  if (!reply?.ok) throw new Error(`${call} failed: ${(await reply?.text()) ?? "no such route"}`);
  return reply;
}

export async function ask<Reply = object>(...call: Parameters<typeof send>): Promise<Reply> {
  return (await send(...call)).json();
}

export function upload(cluster: string, text: string): Promise<object> {
  const form = new FormData();
  form.set("file", new Blob([text]), `${cluster}.json`);
  return ask(`POST /clusters/${cluster}/imports`, form);
}

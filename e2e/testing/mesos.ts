/** The operator API as a script meets it. */
import type { APIRequestContext } from "@playwright/test";
import { test as base } from "./pages";

/** "2/1024" is 2 cpus and 1024 MB. */
export function scalars(size: string, more = {}) {
  const [cpus, mem] = size.split("/").map(Number);
  return Object.entries({ cpus, mem }).map(([name, value]) => ({
    name,
    type: "SCALAR",
    scalar: { value },
    ...more,
  }));
}

export const stack = (...roles: string[]) => ({
  reservations: roles.map((role) => ({ type: "DYNAMIC", role })),
});

export const agent = (capacity = { cpu: 2, memory: 1024 }) => ({
  type: "putNode",
  name: "n1",
  agentId: "S0",
  capacity,
});

export function masterAt(request: APIRequestContext, url: string) {
  const send = (type: string, payload?: object) =>
    request.post(`${url}/api/v1`, {
      headers: { authorization: "token=anything", accept: "application/json" },
      data: { type, [type.toLowerCase()]: payload },
    });
  const status = async (type: string, payload?: object) => (await send(type, payload)).status();
  return {
    url,
    send,
    status,
    onAgent: (type: string, more = {}) => status(type, { agent_id: { value: "S0" }, ...more }),
    read: async (type: string) => (await (await send(type)).json())[type.toLowerCase()],
    get: async (path: string) => (await request.get(url + path)).json(),
  };
}

export const test = base.extend<{ mesos: ReturnType<typeof masterAt> }>({
  mesos: ({ request, api }, provide) => provide(masterAt(request, `/clusters/${api.id}/mesos`)),
});

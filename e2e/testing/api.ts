/** The API as an outside program meets it. Every JSON reply is checked against the served OpenAPI document. */
import { randomUUID } from "node:crypto";
import { request as httpRequest } from "node:http";
import { type APIRequestContext, test as base, expect } from "@playwright/test";
import { z } from "zod";

type Options = Parameters<APIRequestContext["fetch"]>[1];

interface Operation {
  responses: Record<string, { content: Record<string, { schema: object }> }>;
}

interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, object> };
}

/** Both take long to make, and are the same for every test. */
let servedDocument: OpenApi | undefined;
const validators = new Map<string, z.ZodType>();

function replySchema(document: OpenApi, method: string, path: string, status: number): z.ZodType {
  const template = Object.keys(document.paths).find((one) =>
    new RegExp(`^${one.replace(/\{\w+\}/g, "[^/]+")}$`).test(path),
  );
  const responses = document.paths[template ?? ""]?.[method.toLowerCase()]?.responses;
  const schema =
    status < 400
      ? responses![status]!.content["application/json"]!.schema
      : { $ref: "#/components/schemas/Failure" };
  const key = JSON.stringify(schema);
  if (!validators.has(key)) {
    const text = JSON.stringify({ ...schema, $defs: document.components.schemas });
    const local = JSON.parse(text.replaceAll("#/components/schemas/", "#/$defs/"));
    validators.set(key, z.fromJSONSchema(local));
  }
  return validators.get(key)!;
}

export const upload = (name: string, text: string | Buffer) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(text),
});

async function connect(request: APIRequestContext) {
  const document: OpenApi = (servedDocument ??= await (
    await request.get("/api/v1/openapi.json")
  ).json());
  const id = `test-${randomUUID()}`;
  const cluster = `/api/v1/clusters/${id}`;

  async function send(method: string, path: string, options?: Options) {
    const reply = await request.fetch(path, { method, ...options });
    const [status, body] = [reply.status(), await reply.json()];
    const schema = replySchema(document, method, path.split("?")[0]!, status);
    expect(schema.safeParse(body).error?.issues, `${method} ${path}`).toBeUndefined();
    return { status, body, headers: reply.headers() };
  }

  async function get(route = "") {
    const { status, body } = await send("GET", cluster + route);
    expect(status, route).toBe(200);
    return body;
  }

  const change = (commands: unknown[], query = "", options?: Options) =>
    send("POST", `${cluster}/changes${query}`, { data: { commands }, ...options });

  return {
    document,
    /** A cluster of the test's own, which does not exist until the test makes it. */
    id,
    cluster,
    send,
    get,
    change,
    async create(...commands: unknown[]) {
      expect((await send("POST", "/api/v1/clusters", { data: { id } })).status).toBe(201);
      expect((await change(commands)).body.error).toBeUndefined();
    },
    /** Every item of a list, following its cursor. */
    async all(route: string, limit = 1_000) {
      const items = [];
      for (let cursor = ""; cursor !== null;) {
        const page = await get(`${route}?limit=${limit}&cursor=${cursor}`);
        items.push(...page.items);
        cursor = page.next;
      }
      return items;
    },
  };
}

export const test = base.extend<{ api: Awaited<ReturnType<typeof connect>> }>({
  api: async ({ request }, provide) => {
    const api = await connect(request);
    await provide(api);
    await request.delete(api.cluster);
  },
});

/** For what a well-behaved client will not send: another Host, or a body in chunks of no stated length. */
export function rawRequest(url: string, headers: Record<string, string>, chunks?: Buffer[]) {
  return new Promise<{ status?: number; text: string }>((resolve, reject) => {
    const method = chunks ? "POST" : "GET";
    const request = httpRequest(url, { method, headers, agent: false }, async (reply) => {
      resolve({ status: reply.statusCode, text: (await reply.toArray()).join("") });
      request.destroy();
    });
    request.on("error", reject);
    chunks?.forEach((chunk) => request.write(chunk));
    request.end();
  });
}

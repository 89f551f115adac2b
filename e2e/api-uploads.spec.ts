import { expect } from "@playwright/test";
import { rawRequest, test, upload } from "./testing/api";

const NODES_CSV = "name,cpu,memory\nn1,4,8GiB\nn2,4,8GiB\n";

test.describe("an import", () => {
  test("previews, creates the cluster and takes its options", async ({ api }) => {
    const multipart = {
      nodes: upload("nodes.csv", "name,rack\nn1,a\n"),
      file: upload("jobs.csv", "name,team,replicas,cpu,owner\nweb,shop,3,2,me\nci,,1,1,me\n"),
      machine: '{"cpu": 10, "memory": "10GiB"}',
      roleColumn: "team",
    };
    const send = (query: string) =>
      api.send("POST", `${api.cluster}/imports?role=misc${query}`, { multipart });
    const preview = (await send("&dryRun=true")).body;
    expect(preview.effects.started).toEqual([
      { workload: "ci", role: "misc", count: 1 },
      { workload: "web", role: "shop", count: 3 },
    ]);
    expect(preview.diagnostics).toContainEqual(
      expect.objectContaining({ file: "jobs.csv", message: expect.stringContaining('"owner"') }),
    );
    expect((await api.send("GET", api.cluster)).status).toBe(404);
    expect((await send(`&digest=${preview.digest}`)).body).toMatchObject({
      revision: 1,
      effects: preview.effects,
    });
    expect((await api.get()).resources.cpu).toMatchObject({ capacity: 8, requested: 7 });
  });

  test("that is refused gives the file and the line, and applies nothing", async ({ api }) => {
    const send = (options: object) => api.send("POST", `${api.cluster}/imports`, options);
    const nodes = upload("nodes.csv", NODES_CSV);
    expect(
      await send({ multipart: { nodes: upload("bad.csv", `${NODES_CSV}n3,-1,8GiB\n`) } }),
    ).toMatchObject({
      status: 400,
      body: { diagnostics: [{ severity: "error", file: "bad.csv", line: 4 }] },
    });
    const reservations = upload("big.csv", "node,role,cpu\nn1,db,5\n");
    expect(await send({ multipart: { nodes, reservations } })).toMatchObject({
      status: 409,
      body: { diagnostics: [{ file: "big.csv", line: 2 }] },
    });
    for (const options of [
      { data: {} },
      { multipart: { role: "a" } },
      { multipart: { other: nodes } },
      { multipart: { nodes, dryRun: "true" } },
      { multipart: { nodes }, params: { dryrun: "true" } },
    ]) {
      expect((await send(options)).status).toBe(400);
    }
    expect((await api.send("GET", api.cluster)).status).toBe(404);
  });

  test("reports its stages when asked, then its reply", async ({ api, request }) => {
    const linesFor = async (csv: string) => {
      const headers = { accept: "application/x-ndjson" };
      const multipart = { nodes: upload("nodes.csv", csv) };
      const reply = await request.post(`${api.cluster}/imports`, { headers, multipart });
      return (await reply.text())
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line));
    };
    expect(await linesFor(NODES_CSV)).toMatchObject([
      ...["reading", "placing", "checking", "saving"].map((stage) => ({ stage })),
      { status: 200, body: { revision: 1 } },
    ]);
    expect((await linesFor("name,cpu\nn1,x\n")).at(-1)).toMatchObject({ status: 400 });
  });

  test("of over 10 MB arrives whole", async ({ api }) => {
    const rows = Array.from({ length: 6_000 }, (_, at) => `n${at},4,${"x".repeat(1_900)}\n`);
    const nodes = upload("nodes.csv", `name,cpu,remark\n${rows.join("")}`);
    expect(nodes.buffer.length).toBeGreaterThan(10 * 2 ** 20);
    const { body } = await api.send("POST", `${api.cluster}/imports`, { multipart: { nodes } });
    expect(body.cluster.counts.nodes).toBe(6_000);
  });

  test("of an export copies the cluster, and replaces one only when told to", async ({
    api,
    request,
  }) => {
    const path = "/api/v1/clusters/demo/export";
    const { headers } = await api.send("GET", path);
    expect(headers["content-disposition"]).toBe('attachment; filename="demo.json"');
    const text = await (await request.get(path)).text();
    const send = (query: string) =>
      api.send("POST", `${api.cluster}/imports${query}`, {
        multipart: { file: upload("demo.json", text) },
      });
    expect((await send("")).status).toBe(200);
    expect((await send("")).status).toBe(409);
    await api.change([{ type: "putWorkload", name: "web", role: "shop", requests: { cpu: 1 } }]);
    expect((await send("?replace=true")).body.revision).toBe(3);
    expect(await (await request.get(`${api.cluster}/export`)).text()).toBe(text);
  });
});

test("a body past a limit gets 413, also in chunks of no stated length", async ({
  api,
  baseURL,
}) => {
  await api.create();
  const mebibytes = (count: number) => Array(count).fill(Buffer.alloc(2 ** 20, " "));
  const form = { "content-type": "multipart/form-data; boundary=b" };
  const part = '--b\r\nContent-Disposition: form-data; name="file"\r\n\r\na\r\n';
  const bodies: [string, Record<string, string>, Buffer[], string][] = [
    ["changes", {}, mebibytes(40), "32 MiB for a JSON body"],
    ["changes", { "content-length": "9999999999" }, mebibytes(1), "32 MiB for a JSON body"],
    ["changes", {}, [Buffer.alloc(2 ** 20, "[")], "32 levels of JSON"],
    ["imports", form, mebibytes(70), "64 MiB for an upload"],
    ["imports", form, [Buffer.from(`${part.repeat(100_000)}--b--`)], "100 files in an import"],
    ["imports", form, [Buffer.from(`${part.repeat(101)}--b--`)], "100 files in an import"],
  ];
  for (const [route, headers, chunks, limit] of bodies) {
    const reply = await rawRequest(`${baseURL}${api.cluster}/${route}`, headers, chunks);
    expect(reply).toEqual({ status: 413, text: expect.stringContaining(limit) });
  }
});

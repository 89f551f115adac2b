import path from "node:path";
import { expect, test } from "vitest";
import { bodyOf, ClusterClient, PATIENTLY, send } from "./testing/client";
import { DISKS } from "./testing/disks";
import { eventsOf } from "./testing/logs";
import { scratchServer } from "./testing/scratch";
import { Upload } from "./testing/upload";
import { Writers } from "./testing/writers";

test.each(DISKS)("with $name, writes fail clearly until there is room", async ({ make }) => {
  const disk = make();
  const env = { APPORTION_DATA_DIR: disk.folder };
  // The log shares the disk, as it often does.
  const server = await scratchServer(env, { logFile: path.join(disk.folder, "server.log") });
  const cluster = await new ClusterClient(server, "edited").create();
  const imported = new ClusterClient(server, "imported");
  const upload = new Upload(0.03);
  const writers = new Writers(3);
  await writers.retry(cluster);

  disk.fill(server.pid);
  const message = `The database is unavailable: ${disk.complaint}.`;
  const refused = { status: 503, body: { error: { code: "unavailable", message } } };
  // Enough refusals to use up what is left of the log's last block.
  for (let round = 0; round < 15; round++) {
    expect(await writers.writeUntilStopped(cluster)).toMatchObject([refused, refused, refused]);
  }
  expect(await upload.sendTo(imported)).toMatchObject(refused);
  expect(await writers.judge(cluster)).toBe(0);
  expect((await send(server, imported.route)).status).toBe(404);
  expect((await fetch(`${server.url}/clusters/edited/nodes`)).status).toBe(200);

  disk.free(server.pid);
  await writers.retry(cluster);
  bodyOf(await upload.sendTo(imported));
  expect(await writers.judge(cluster)).toBe(0);
  await expect
    .poll(() => eventsOf(server).at(-1), PATIENTLY)
    .toMatchObject({ msg: "committed", cluster: "imported" });

  await server.kill();
  const restarted = await scratchServer(env);
  expect(await writers.judge(new ClusterClient(restarted, "edited"))).toBe(0);
  await upload.expectWholeIn(new ClusterClient(restarted, "imported"));
});

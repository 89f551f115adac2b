/** The Nodes page at 5,000 nodes, in a real browser. */
import { chromium, type Page } from "@playwright/test";
import { formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { findChromium } from "@/scripts/support/chromium.js";
import { filesOf } from "./cluster-files";
import { largeCluster } from "./large-cluster";
import { ms, percentile, type Row } from "./measure";
import { CLUSTER, edit, upload, withServer } from "./served";

const MOVES = 120;

/** Two frames at 60 Hz, and a little for the timer's grain. */
const SMOOTH_FRAME_MS = 34;

// Source text, since the TypeScript runner's helpers do not exist in the page.
const RECORD_FRAMES = `{
  window.frameTimes = [];
  const record = (time) => { frameTimes.push(time); requestAnimationFrame(record); };
  requestAnimationFrame(record);
}`;

async function framesDuring(
  page: Page,
  what: string,
  act: (at: number) => Promise<unknown>,
  times: number = MOVES,
): Promise<Row> {
  await page.evaluate("frameTimes.length = 0");
  for (let at = 0; at < times; at++) await act(at);
  const stamps = await page.evaluate<number[]>("frameTimes");
  const gaps = stamps.slice(1).map((stamp, at) => stamp - (stamps[at] ?? stamp));
  const p95 = percentile(gaps, 0.95);
  return {
    measure: `Frames on the Nodes page, ${what}`,
    result: `p95 ${ms(p95)}, longest ${ms(Math.max(...gaps))}, of ${formatNumber(gaps.length)}`,
    target: `p95 ${ms(SMOOTH_FRAME_MS)}`,
    met: p95 <= SMOOTH_FRAME_MS,
  };
}

export async function* browser(): AsyncGenerator<Row> {
  const cluster = largeCluster({ contended: true });
  const chrome = await chromium.launch({ executablePath: await findChromium() });
  try {
    yield* await withServer({}, async (server) => {
      await upload(server, filesOf(cluster));
      const page = await chrome.newPage({ viewport: { width: 1440, height: 900 } });
      await page.goto(server.url + clusterPath(CLUSTER, ["nodes"]));
      await page.getByText("Live", { exact: true }).waitFor();
      await page.evaluate(RECORD_FRAMES);
      const map = await page.getByRole("img", { name: /^Heat map/ }).boundingBox();
      if (!map) throw new Error("The page has no heat map.");
      const drainOne = async (at: number): Promise<void> => {
        await edit(server, {
          type: "setNodeState",
          node: cluster.nodes[at]?.name ?? "",
          state: "drained",
        });
        await page
          .getByText(`${formatNumber(cluster.nodes.length - at - 1)} of 5,000 nodes`)
          .waitFor();
      };
      return [
        await framesDuring(page, "pointing across the heat map", (at) =>
          page.mouse.move(map.x + (map.width * at) / MOVES, map.y + (map.height * at) / MOVES),
        ),
        await framesDuring(page, "scrolling", (at) =>
          page.mouse.wheel(0, at < MOVES / 2 ? 50 : -50),
        ),
        await framesDuring(page, "following 10 edits", drainOne, 10),
      ];
    });
  } finally {
    await chrome.close();
  }
}

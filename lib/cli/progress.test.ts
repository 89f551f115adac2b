import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { withProgress } from "./progress";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubEnv("TERM", "xterm");
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

async function drawn(isTTY: boolean) {
  const writes: string[] = [];
  const terminal = { isTTY, columns: 16, write: (text: string) => writes.push(text) > 0 };
  const work = async (tell: (status: string) => void) => {
    vi.advanceTimersByTime(200);
    tell("A status that is too long");
    vi.advanceTimersByTime(200);
    throw new Error("Refused");
  };
  await expect(withProgress("Sending", work, terminal)).rejects.toThrow("Refused");
  vi.advanceTimersByTime(1_000);
  return writes;
}

test("redraws one line that fits, and erases it even when the work fails", async () => {
  expect(await drawn(true)).toEqual([
    "\r\x1b[KSending (0 s)",
    "\r\x1b[KA status that i",
    "\r\x1b[K",
  ]);
});

test("writes nothing to a file", async () => {
  expect(await drawn(false)).toEqual([]);
});

import { expect, onTestFinished, test, vi } from "vitest";
import { decide } from "@/lib/engine/decide";
import { node } from "@/lib/engine/testing/commands";
import { LIMITS } from "@/lib/model/limits";
import { parseCommand } from "@/lib/model/parse";
import { serviceWith } from "./testing/service";

function* taking(seconds: number) {
  for (let second = 0; second < seconds; second++) yield void vi.advanceTimersByTime(1_000);
}

const HALF = LIMITS.writeSeconds / 2;

test.each([
  [HALF, HALF - 1, undefined],
  [HALF, HALF + 1, "too-large"],
  [Infinity, 0, "too-large"],
])(
  "a write that reads for %d s and places for %d s is refused: %s",
  async (reading, placing, code) => {
    const { service, state, change } = await serviceWith();
    vi.useFakeTimers({ toFake: ["performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const commands = [parseCommand(node("n1", "1"))];
    const slow = service.write({
      cluster: "main",
      *prepare(base) {
        yield* taking(reading);
        return {
          ...{ intent: commands, inputs: [], summary: "Slow", replyWith: () => undefined },
          *decide(now) {
            yield* taking(placing);
            return yield* decide(base, commands, now);
          },
        };
      },
    });
    const next = change([node("n2", "1")]);
    expect(await slow.catch((error) => error.code)).toBe(code);
    await next;
    expect((await state()).nodes.size).toBe(code ? 1 : 2);
  },
);

/** What the engine's benchmarks run. */
import { decide, newCluster, type Plan } from "@/lib/engine/decide";
import type { ClusterState } from "@/lib/engine/state";
import { verify } from "@/lib/engine/verify/plan";
import type { Command, CommandInput } from "@/lib/model/commands";
import { parseCommand } from "@/lib/model/parse";
import type { Steps } from "@/lib/model/steps";

export const NOW = Date.UTC(2030, 0, 1);

export function blankState(): ClusterState {
  return newCluster({ id: "bench", incarnation: "bench", name: "Bench", createdAt: NOW });
}

export function parseAll(inputs: readonly CommandInput[]): Command[] {
  return inputs.map((input, at) => parseCommand(input, at));
}

export function* decideAndVerify(base: ClusterState, commands: readonly Command[]): Steps<Plan> {
  const plan = yield* decide(base, commands, NOW);
  const [fault] = yield* verify(plan);
  if (fault) throw new Error(`The verifier found: ${fault}`);
  return plan;
}

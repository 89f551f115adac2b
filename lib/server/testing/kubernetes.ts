import { list } from "@/lib/formats/kubernetes/testing/objects";
import type { CommandInput } from "@/lib/model/commands";
import { runToEnd } from "@/lib/model/steps";
import { explanationOf } from "@/lib/views/api/explanation";
import { FOR_A_FORM } from "@/lib/views/api/impact";
import { listUse } from "@/lib/views/api/use";
import { askFit } from "../fit";
import { itemsOf } from "./fabric";
import { mesosService } from "./mesos";

/** A server whose cluster "main" mirrors these objects. */
export async function mirrorOf(objects: object[], options: Record<string, string> = {}) {
  const server = await mesosService();
  const loaded = await server.load({ "cluster.json": list(...objects) }, options);
  const state = await server.state();
  return {
    ...loaded,
    server,
    state,
    use: itemsOf(listUse(state, {})),
    explain: (workload: string) =>
      runToEnd(explanationOf(state, { workload, fixes: true }, server.clock.now)),
    preview: (...commands: CommandInput[]) =>
      server.change(commands, { dryRun: true, impact: FOR_A_FORM }),
    fit: (manifest: object, more: object = {}) =>
      askFit(server.service, "main", { manifest: JSON.stringify(manifest), ...more }),
  };
}

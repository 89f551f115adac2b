/** An edit in the form in which a real platform takes it. Nothing is applied, here or there. */
import { requireAtMost } from "@/lib/engine/commands/edit";
import { namespaceOf } from "@/lib/engine/namespace-quotas";
import type { ClusterState } from "@/lib/engine/state";
import { quotaEdit } from "@/lib/formats/kubernetes/quota-yaml";
import { isNothing } from "@/lib/model/amounts";
import type { Command } from "@/lib/model/commands";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import type { Steps } from "@/lib/model/steps";
import { type Script, scriptFor } from "@/lib/views/mesos/script";
import { envelopeSchema, parseCommands } from "./changes";
import { withinMemory } from "./memory";
import type { Service } from "./service";

function quotaYamlFor(state: ClusterState, commands: readonly Command[]): Script {
  const last = new Map(
    commands.flatMap((command) =>
      command.type === "setQuota" ? [[command.role, command] as const] : [],
    ),
  );
  const [documents, notes] = [[] as string[], new Set<string>()];
  if (commands.some(({ type }) => type !== "setQuota")) notes.add("Only quotas are exported.");
  for (const { role, guarantee = {}, limit = {}, expiresAt } of last.values()) {
    const namespace = namespaceOf(state, role);
    if (!namespace) {
      notes.add(`A ResourceQuota is of one namespace, and ${role} is not one.`);
      continue;
    }
    if (!isNothing(guarantee))
      notes.add("A ResourceQuota is never a guarantee, so that is left out.");
    if (expiresAt) notes.add("A ResourceQuota does not expire, so the expiry is left out.");
    const edit = quotaEdit(namespace, limit);
    documents.push(...edit.documents);
    for (const note of edit.notes) notes.add(note);
  }
  if (documents.length === 0) notes.add("No ResourceQuota would change.");
  return { script: documents.join("---\n"), notes: [...notes] };
}

/** For the platform that an observed cluster mirrors. */
export function platformScriptFor(state: ClusterState, commands: readonly Command[]): Script {
  return (state.cluster.mirror?.platform === "kubernetes" ? quotaYamlFor : scriptFor)(
    state,
    commands,
  );
}

function* commandsIn(body: unknown): Steps<Command[]> {
  const { commands } = parseOrRefuse(envelopeSchema, body);
  requireAtMost(commands.length, LIMITS.commandsPerScript, "commands in a script", "commands");
  return yield* parseCommands(commands);
}

export async function mesosScript(
  service: Service,
  cluster: string,
  body: unknown,
): Promise<Script> {
  return scriptFor(await service.get(cluster), await withinMemory(commandsIn(body)));
}

export async function quotaYaml(service: Service, cluster: string, body: unknown): Promise<Script> {
  return quotaYamlFor(await service.get(cluster), await withinMemory(commandsIn(body)));
}

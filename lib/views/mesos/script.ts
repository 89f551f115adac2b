/** An edit as the curl commands that make it on a real Mesos master. */
import { z } from "zod";
import { nodeNamed, noSuch, reservationNamed } from "@/lib/engine/commands/edit";
import type { ClusterState } from "@/lib/engine/state";
import { NO_AMOUNTS } from "@/lib/model/amounts";
import { claimOf, stackKey, stackOf } from "@/lib/model/claims";
import type { Command, CommandOf } from "@/lib/model/commands";
import { holdingBeyond, holdsNothing } from "@/lib/model/holdings";
import { NO_PORTS } from "@/lib/model/ports";
import type { Claim, Holding, ReservationRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { depthOf } from "@/lib/model/role-path";
import { isAnonymous } from "../seen";
import { resourceList, scalarMap } from "./resources";

export const scriptSchema = z
  .object({
    script: z
      .string()
      .describe(
        "YAML, or for Mesos a POSIX shell script that needs `MESOS_URL` and `MESOS_TOKEN`.",
      ),
    notes: z.array(z.string()).describe("What the platform would do otherwise."),
  })
  .meta({ id: "Script" });
export type Script = z.output<typeof scriptSchema>;

const NO_EXPIRY = "Nothing expires in Mesos, so the expiry is left out.";

class Calls {
  readonly bodies: object[] = [];
  readonly notes = new Set<string>();

  constructor(readonly state: ClusterState) {}

  reservation(id: string): ReservationRecord {
    const book = reservationNamed(this.state, id);
    if (isAnonymous(book)) throw noSuch("reservation", id, "id");
    return book.record;
  }

  add(type: string, payload: object): void {
    this.bodies.push({ type, [type.toLowerCase()]: payload });
  }

  move(
    type: "RESERVE" | "UNRESERVE",
    node: string,
    stack: readonly Claim[],
    holding: Holding,
  ): void {
    if (holdsNothing(holding)) return;
    if (stack.at(-1)?.kind === "static") {
      const message =
        "In Mesos a static reservation is set by the agent's --resources flag, not by a call.";
      throw new Refusal("invalid", message);
    }
    const resources = resourceList([{ resources: holding.resources, ports: holding.ports, stack }]);
    const agent = { value: nodeNamed(this.state, node).record.agentId };
    this.add(`${type}_RESOURCES`, { agent_id: agent, resources });
    if (type === "RESERVE" && stack.at(-1)?.principal === undefined) {
      this.notes.add("A master that authenticates needs the owner to be the caller's principal.");
    }
  }
}

function addUpdate(calls: Calls, command: CommandOf<"updateReservation">): void {
  const old = calls.reservation(command.id);
  const {
    role = old.role,
    resources = old.resources,
    ports = old.ports,
    labels = old.labels,
  } = command;
  const principal = command.principal === null ? undefined : (command.principal ?? old.principal);
  const next = { ...old, role, resources, ports, labels, principal };
  const isSame = stackKey(stackOf(old)) === stackKey(stackOf(next));
  calls.move("UNRESERVE", old.node, stackOf(old), isSame ? holdingBeyond(old, next) : old);
  calls.move("RESERVE", old.node, stackOf(next), isSame ? holdingBeyond(next, old) : next);
}

function addCommand(calls: Calls, command: Command): void {
  if ("expiresAt" in command && command.expiresAt) calls.notes.add(NO_EXPIRY);
  switch (command.type) {
    case "setQuota": {
      const { role, force, guarantee = NO_AMOUNTS, limit = NO_AMOUNTS } = command;
      if (depthOf(role) > 1) calls.notes.add("Mesos refuses a quota on a nested role.");
      const config = { role, guarantees: scalarMap(guarantee), limits: scalarMap(limit) };
      return calls.add("UPDATE_QUOTA", { force: force || undefined, quota_configs: [config] });
    }
    case "setWeight":
      return calls.add("UPDATE_WEIGHTS", {
        weight_infos: [{ role: command.role, weight: command.weight ?? 1 }],
      });
    case "reserve": {
      const {
        node,
        resources,
        ports = NO_PORTS,
        kind = "dynamic",
        labels = {},
        refines = [],
      } = command;
      const stack = [...refines, claimOf({ ...command, kind, labels })];
      return calls.move("RESERVE", node, stack, { resources, ports });
    }
    case "updateReservation":
      return addUpdate(calls, command);
    case "unreserve": {
      const old = calls.reservation(command.id);
      const { resources = NO_AMOUNTS, ports = NO_PORTS } =
        (command.resources ?? command.ports) ? command : old;
      for (let lifted = 0; lifted < Math.min(command.levels ?? 1, stackOf(old).length); lifted++) {
        calls.move("UNRESERVE", old.node, stackOf(old).slice(0, -lifted || undefined), {
          resources,
          ports,
        });
      }
      return;
    }
    default:
      throw new Refusal(
        "invalid",
        `Only quotas, weights and reservations can be copied, not ${command.type}.`,
      );
  }
}

/** Inside single quotes a shell gives meaning only to another, which JSON can write as an escape. */
function quoted(body: object): string {
  return `'${JSON.stringify(body).replaceAll("'", "\\u0027")}'`;
}

export function scriptFor(state: ClusterState, commands: readonly Command[]): Script {
  const calls = new Calls(state);
  for (const command of commands) addCommand(calls, command);
  if (calls.bodies.length === 0) calls.notes.add("Nothing that Mesos keeps would change.");
  const curls = calls.bodies.map((body) =>
    [
      'curl -fsS "$MESOS_URL/api/v1"',
      '-H "Authorization: token=$MESOS_TOKEN"',
      "-H 'Content-Type: application/json'",
      `-d ${quoted(body)}`,
    ].join(" \\\n  "),
  );
  return { script: curls.join(" &&\n"), notes: [...calls.notes] };
}

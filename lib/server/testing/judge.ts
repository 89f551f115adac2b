/** What the naive model says that callers must be told, and must then see. */
import assert from "node:assert/strict";
import { weightOf } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import {
  applyBatch,
  applyExpiry,
  emptyWorld,
  placementsIn,
} from "@/lib/engine/testing/naive/model";
import type { World } from "@/lib/engine/testing/naive/world";
import { placementsOf } from "@/lib/engine/testing/snapshot";
import type { CommandInput } from "@/lib/model/commands";
import { parseCommand } from "@/lib/model/parse";
import type { Quota } from "@/lib/model/records";
import type { Outcome } from "@/lib/views/api/schemas";

/** A reply, or the code of a refusal. */
export type Answer = Outcome | string;

const REFUSALS_OF_THE_SERVER = ["unavailable", "key-reused", "stale-preview"];

const isBlank = ({ guarantee, limit }: Quota) =>
  Object.keys({ ...guarantee, ...limit }).length === 0;

function runningChange(before: World, after: World) {
  const count = (world: World, sign: number) =>
    world.tasks.flatMap(({ node, workload }) => (node ? [[workload.name, sign] as const] : []));
  return netOf([...count(before, -1), ...count(after, 1)]);
}

function netOf(entries: readonly (readonly [string, number])[]) {
  const net = new Map<string, number>();
  for (const [name, count] of entries) net.set(name, (net.get(name) ?? 0) + count);
  return new Map([...net].filter(([, count]) => count !== 0));
}

const keyed = <Item>(items: Item[], entry: (item: Item) => [string, unknown]) =>
  new Map(items.map(entry));

export class Judge {
  world = emptyWorld();
  revision = 1;

  isDue(now: number) {
    const { roles, reservations } = this.world;
    // A blank quota that hides no other is not kept, so nothing happens when it lapses.
    const kept = (quotas: Quota[]) =>
      quotas.filter((_, at) => !quotas.slice(0, at + 1).every(isBlank));
    const all = [...roles.flatMap(({ quotas }) => kept(quotas)), ...reservations];
    return all.some(({ expiresAt = Infinity }) => expiresAt <= now);
  }

  lapse(now: number) {
    if (!this.isDue(now)) return;
    this.world = applyExpiry(this.world, now);
    this.revision++;
  }

  verdictOn(commands: CommandInput[], now: number) {
    const parsed = commands.map((command) => parseCommand(command));
    return applyBatch(this.world, parsed, now);
  }

  /** For a batch that is known to be stored, though its caller was never told. */
  adopt(commands: CommandInput[], now: number) {
    const verdict = this.verdictOn(commands, now);
    assert(verdict.accepted, "a batch that the model refuses was stored");
    this.world = verdict.world;
    this.revision++;
  }

  hear(commands: CommandInput[], answer: Answer, now: number, { dryRun = false } = {}) {
    const verdict = this.verdictOn(commands, now);
    if (typeof answer === "string") {
      assert(!verdict.accepted, `a sound batch was refused as ${answer}`);
      return assert(!REFUSALS_OF_THE_SERVER.includes(answer), `a bad batch got ${answer}`);
    }
    if (!verdict.accepted) assert.fail(`a batch was accepted despite: ${verdict.why}`);
    const { started, stopped } = answer.effects;
    const told = netOf([
      ...started.map(({ workload, count }) => [workload, count] as const),
      ...stopped.map(({ workload, count }) => [workload, -count] as const),
    ]);
    assert.deepEqual(told, runningChange(this.world, verdict.world));
    if (!dryRun) [this.world, this.revision] = [verdict.world, this.revision + 1];
    assert.equal(answer.revision, this.revision);
  }

  see(state: ClusterState) {
    const { world } = this;
    const roles = state.roles.values().map((role) => ({
      path: role.path,
      weight: weightOf(role),
      quotas: role.record?.quotas ?? [],
    }));
    const reservations = state.reservations.values().map(({ record }) => record);
    const summary = (side: {
      nodes: { name: string; state: string; capacity: object }[];
      roles: typeof roles;
      reservations: { id: string; role: string; resources: object; expiresAt?: number }[];
      workloads: { name: string; role: string; replicas: unknown }[];
    }) => ({
      nodes: keyed(side.nodes, ({ name, state, capacity }) => [name, [state, capacity]]),
      workloads: keyed(side.workloads, ({ name, role, replicas }) => [name, [role, replicas]]),
      reservations: keyed(side.reservations, ({ id, role, resources, expiresAt }) => [
        id,
        [role, netOf(Object.entries(resources)), expiresAt],
      ]),
      roles: new Map(
        side.roles.flatMap(({ path, weight, quotas }) => {
          const { guarantee = {}, limit = {} } = quotas.at(-1) ?? {};
          const isPlain = weight === 1 && isBlank({ guarantee, limit });
          return isPlain ? [] : [[path, [weight, guarantee, limit]] as const];
        }),
      ),
    });
    assert.equal(state.cluster.revision, this.revision);
    assert.deepEqual(state.cluster.settings, world.settings);
    assert.deepEqual(placementsOf(state), placementsIn(world));
    assert.deepEqual(
      summary({
        nodes: state.nodes.values().map(({ record }) => record),
        workloads: state.workloads.values().map(({ record }) => record),
        roles,
        reservations,
      }),
      summary(world),
    );
  }
}

/**
 * Lets one server go first on a cluster, or a long write would lose every race to short ones. It is
 * only a matter of fairness: the compare-and-swap keeps commits correct even if the lock is lost.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Database, Precedence, Session } from "./database";

/** The first half of an advisory lock's key. The second is a hash of the cluster's id. */
const LOCK_SPACE = 1_095_782_479;
/** Well within the silence after which either side ends a transaction. */
const HEARTBEAT_MS = 5_000;

/** For PostgreSQL. `inTransaction` must have connections of its own, since each lock keeps one. */
export function advisoryPrecedence(inTransaction: Database["write"]): Precedence {
  const held = new Set<string>();

  async function holdUntil(released: AbortSignal, session: Session): Promise<void> {
    while (await sleep(HEARTBEAT_MS, true, { signal: released }).catch(() => false)) {
      await session.$executeRaw`SELECT 1`;
    }
  }

  return {
    take: (id) =>
      new Promise((resolve, reject) => {
        const release = new AbortController();
        const ended: Promise<void> = inTransaction(async (session) => {
          await session.$executeRaw`SELECT pg_advisory_xact_lock(${LOCK_SPACE}, hashtext(${id}))`;
          held.add(id);
          resolve(() => {
            release.abort();
            return ended;
          });
          await holdUntil(release.signal, session).finally(() => held.delete(id));
          // Once the lock has been given, a failure only means that it ended early.
        }).catch(reject);
      }),

    // It never waits: commits that did could take every connection that the holder's needs.
    async allows(session, id): Promise<boolean> {
      if (held.has(id)) return true;
      const [lock] = await session.$queryRaw<{ free: boolean }[]>`
        SELECT pg_try_advisory_xact_lock_shared(${LOCK_SPACE}, hashtext(${id})) AS free`;
      return lock?.free === true;
    },
  };
}

/**
 * Lets one server go first on a cluster, or a long write would lose every race to short ones. It is
 * only a matter of fairness: the compare-and-swap keeps commits correct even if the lock is lost.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Precedence, Session, Transact } from "./database";
import { driverCodeOf } from "./failure";

/** The first half of an advisory lock's key. The second is a hash of the cluster's id. */
const LOCK_SPACE = 1_095_782_479;
const LOCK_NOT_AVAILABLE = "55P03";

/** Both are well within the silence after which either side drops a connection. */
const HEARTBEAT_MS = 5_000;
const LONGEST_WAIT_MS = 15_000;

/** For PostgreSQL. `inTransaction` must have connections of its own, since each lock keeps one. */
export function advisoryPrecedence(inTransaction: Transact): Precedence {
  const held = new Set<string>();

  async function holdUntil(released: AbortSignal, session: Session): Promise<void> {
    while (await sleep(HEARTBEAT_MS, true, { signal: released }).catch(() => false)) {
      await session.$executeRaw`SELECT 1`;
    }
  }

  function queueFor(id: string): ReturnType<Precedence["take"]> {
    return new Promise((resolve, reject) => {
      const release = new AbortController();
      const ended: Promise<void> = inTransaction(async (session) => {
        await session.$executeRawUnsafe(`SET LOCAL lock_timeout = ${LONGEST_WAIT_MS}`);
        await session.$executeRaw`SELECT pg_advisory_xact_lock(${LOCK_SPACE}, hashtext(${id}))`;
        held.add(id);
        resolve(() => {
          release.abort();
          return ended;
        });
        await holdUntil(release.signal, session).finally(() => held.delete(id));
        // Once the lock has been given, a failure only means that it ended early.
      }).catch(reject);
    });
  }

  return {
    async take(id): ReturnType<Precedence["take"]> {
      for (;;) {
        try {
          return await queueFor(id);
        } catch (error) {
          if (driverCodeOf(error) !== LOCK_NOT_AVAILABLE) throw error;
        }
      }
    },

    // It never waits: commits that did could take every connection that the holder's needs.
    async allows(session, id): Promise<boolean> {
      if (held.has(id)) return true;
      const [lock] = await session.$queryRaw<{ free: boolean }[]>`
        SELECT pg_try_advisory_xact_lock_shared(${LOCK_SPACE}, hashtext(${id})) AS free`;
      return lock?.free === true;
    },
  };
}

import { DAY } from "@/lib/model/spans";
import type { Session } from "./database";

const NOTICES = "notices";
const ATTEMPTS = "sign-in ";
const ATTEMPTS_KEPT_MS = DAY;

/** It also holds the row, so that the writes that call it first take turns. */
export async function raiseNotice(session: Session): Promise<void> {
  await session.$executeRaw`
    INSERT INTO counters (name, value, at) VALUES (${NOTICES}, 1, 0)
    ON CONFLICT (name) DO UPDATE SET value = counters.value % 1000000000 + 1`;
}

export async function readNotices(session: Session): Promise<number> {
  return (await session.counter.findUnique({ where: { name: NOTICES } }))?.value ?? 0;
}

/** Counts an attempt before it is judged, so that many at once gain nothing. Gives how long it must wait instead, or 0. */
export async function countAttempt(
  session: Session,
  key: string,
  now: number,
  pauseAfter: (attempts: number) => number,
): Promise<number> {
  const name = ATTEMPTS + key;
  await session.counter.deleteMany({
    where: { name: { not: NOTICES }, at: { lt: now - ATTEMPTS_KEPT_MS } },
  });
  await session.$executeRaw`
    INSERT INTO counters (name, value, at) VALUES (${name}, 0, ${BigInt(now)})
    ON CONFLICT (name) DO UPDATE SET value = counters.value`;
  const { value, at } = await session.counter.findUniqueOrThrow({ where: { name } });
  const pause = pauseAfter(value);
  const wait = pause > 0 ? Number(at) + pause - now : 0;
  if (wait <= 0)
    await session.counter.update({ where: { name }, data: { value: value + 1, at: now } });
  return Math.max(0, wait);
}

export async function clearAttempts(session: Session, key: string): Promise<void> {
  await session.counter.deleteMany({ where: { name: ATTEMPTS + key } });
}

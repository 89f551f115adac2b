/** People, groups and tokens. Each change is one transaction, and raises a notice. */
import { randomUUID } from "node:crypto";
import type { Holder, HolderKind } from "@/lib/model/grants";
import { LIMITS } from "@/lib/model/limits";
import { Refusal } from "@/lib/model/refusal";
import { clearAttempts, countAttempt, raiseNotice, readNotices } from "./counters";
import type { Dialect, Session, Transact, Work } from "./database";
import { type SignInAdapter, signInAdapter } from "./sign-in-adapter";

/** better-auth's name for a password. */
const PASSWORD = "credential";

interface Person {
  readonly id: string;
  readonly name: string;
  readonly email: string;
  /** As the last sign-in through the provider left it. */
  readonly groups: string;
  readonly hasPassword: boolean;
}

interface PersonChange extends Pick<Person, "name" | "email"> {
  readonly holder: Holder;
  /** A new one ends the person's sessions. */
  readonly passwordHash?: string;
}

export interface Directory {
  /** All of the kind, or those of them that `ids` names. */
  holders(kind: HolderKind, ids?: readonly string[]): Promise<Holder[]>;
  putHolder(holder: Holder): Promise<void>;
  /** For a person, also their passwords and sessions. */
  removeHolder(kind: HolderKind, id: string): Promise<void>;
  hasPeople(): Promise<boolean>;
  people(id?: string): Promise<Person[]>;
  putPerson(change: PersonChange, now: number): Promise<void>;
  /** In milliseconds, how long this attempt must wait. At 0 it has been counted. */
  countAttempt(key: string, now: number, pauseAfter: (attempts: number) => number): Promise<number>;
  /** After a success. Also drops the sessions that have expired. */
  clearAttempts(key: string, now: number): Promise<void>;
  /** Changes whenever a grant, a session or a quota request does. */
  notices(): Promise<number>;
  raiseNotice(): Promise<void>;
  signInAdapter(): Promise<SignInAdapter>;
}

async function putHolder(session: Session, holder: Holder): Promise<void> {
  const [{ kind, id }, document] = [holder, JSON.stringify(holder)];
  await session.holder.upsert({
    where: { kind_id: { kind, id } },
    create: { kind, id, document },
    update: { document },
  });
  if ((await session.holder.count({ where: { kind } })) <= LIMITS.holders) return;
  throw new Refusal("too-large", `This is past the limit of ${LIMITS.holders} of that kind.`);
}

async function putPerson(
  session: Session,
  { holder, name, email, passwordHash: password }: PersonChange,
  now: number,
): Promise<void> {
  const [{ id }, updatedAt] = [holder, new Date(now).toISOString()];
  if (await session.user.count({ where: { email, id: { not: id } } })) {
    throw new Refusal("already-exists", `There is already someone with the address ${email}.`, {
      field: "email",
    });
  }
  // An administrator vouches for the address, which lets the provider's account of it in.
  const person = { name, email, emailVerified: 1, updatedAt };
  await session.user.upsert({
    where: { id },
    create: { id, ...person, createdAt: updatedAt },
    update: person,
  });
  await putHolder(session, holder);
  if (password === undefined) return;
  const key = { providerId: PASSWORD, accountId: id };
  await session.account.upsert({
    where: { providerId_accountId: key },
    create: { id: randomUUID(), userId: id, ...key, password, createdAt: updatedAt, updatedAt },
    update: { password, updatedAt },
  });
  await session.session.deleteMany({ where: { userId: id } });
}

export function directoryOn(
  { name: dialect }: Dialect,
  read: Transact,
  write: Transact,
): Directory {
  const change = (work: Work<void>): Promise<void> =>
    write(async (session) => {
      await raiseNotice(session);
      await work(session);
    });
  return {
    holders: (kind, ids) =>
      read(async (session) => {
        const rows = await session.holder.findMany({
          where: { kind, id: ids && { in: [...ids] } },
        });
        return rows.map(({ document }) => JSON.parse(document) as Holder);
      }),
    putHolder: (holder) => change((session) => putHolder(session, holder)),
    removeHolder: (kind, id) =>
      change(async (session) => {
        await session.holder.deleteMany({ where: { kind, id } });
        if (kind !== "person") return;
        await session.session.deleteMany({ where: { userId: id } });
        await session.account.deleteMany({ where: { userId: id } });
        await session.user.deleteMany({ where: { id } });
      }),
    hasPeople: () =>
      read(async (session) => (await session.user.findFirst({ select: { id: true } })) !== null),
    people: (id) =>
      read(async (session) => {
        const accounts = await session.account.findMany({
          where: { providerId: PASSWORD, userId: id },
          select: { userId: true },
        });
        const withPassword = new Set(accounts.map(({ userId }) => userId));
        const people = await session.user.findMany({
          where: { id },
          select: { id: true, name: true, email: true, groups: true },
        });
        return people.map((person) => ({ ...person, hasPassword: withPassword.has(person.id) }));
      }),
    putPerson: (person, now) => change((session) => putPerson(session, person, now)),
    countAttempt: (key, now, pauseAfter) =>
      write((session) => countAttempt(session, key, now, pauseAfter)),
    clearAttempts: (key, now) =>
      write(async (session) => {
        await clearAttempts(session, key);
        await session.session.deleteMany({
          where: { expiresAt: { lt: new Date(now).toISOString() } },
        });
      }),
    notices: () => read(readNotices),
    raiseNotice: () => write(raiseNotice),
    signInAdapter: () => signInAdapter(dialect, read, write),
  };
}

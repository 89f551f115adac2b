/** better-auth's own adapter for Prisma, on a client that keeps to this store's connections and columns. */
import type { prismaAdapter } from "better-auth/adapters/prisma";
import type { Transact } from "./database";
import { columnsOf, TABLES } from "./tables";

const MODELS = ["user", "account", "session", "verification"] as const;
const READS = ["findFirst", "findMany", "count"];
const WRITES = ["create", "update", "updateMany", "delete", "deleteMany"];

type Fields = Record<string, unknown>;
type Delegate = Record<string, (query: Fields) => Promise<unknown>>;

function mapped(fields: object, map: (value: unknown, name: string) => unknown): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, map(value, name)]),
  );
}

function toStored(value: unknown, name: string = ""): unknown {
  if (value instanceof Date) return value.toISOString();
  if (name === "emailVerified") return Number(value);
  if (Array.isArray(value)) return value.map((one) => toStored(one));
  return value instanceof Object ? mapped(value, toStored) : value;
}

function fromStored(value: unknown, name: string = ""): unknown {
  if (name.endsWith("At")) return new Date(value as string);
  if (name === "emailVerified") return value === 1;
  if (Array.isArray(value)) return value.map((one) => fromStored(one));
  return value instanceof Object ? mapped(value, fromStored) : value;
}

/** A field with no column is dropped: the provider's tokens, and a browser's address and name. */
function delegateFor(model: (typeof MODELS)[number], read: Transact, write: Transact): Delegate {
  const columns = columnsOf(TABLES[model]);
  const method =
    (name: string): Delegate[string] =>
    async (given) => {
      const { data, ...query } = toStored(given) as Fields;
      const kept =
        data &&
        Object.fromEntries(
          Object.entries(data).filter(([field, value]) => field in columns && value !== null),
        );
      const transact = READS.includes(name) ? read : write;
      return fromStored(
        await transact(async (session) =>
          (session[model] as unknown as Delegate)[name]?.({
            ...query,
            ...(kept ? { data: kept } : {}),
          }),
        ),
      );
    };
  return Object.fromEntries([...READS, ...WRITES].map((name) => [name, method(name)]));
}

export async function signInAdapter(
  provider: "sqlite" | "postgresql",
  read: Transact,
  write: Transact,
): Promise<SignInAdapter> {
  const { prismaAdapter: adapterOn } = await import("better-auth/adapters/prisma");
  return adapterOn(
    Object.fromEntries(MODELS.map((model) => [model, delegateFor(model, read, write)])),
    { provider },
  );
}

export type SignInAdapter = ReturnType<typeof prismaAdapter>;

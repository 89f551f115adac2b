/** Mesos's `Resource`, in the forms from before and after reservations could be refined. */
import { z } from "zod";
import { stackKey, stackProblem } from "@/lib/model/claims";
import { amountsField, labelsField, nameField, portsField, roleField } from "@/lib/model/fields";
import { joinHoldings } from "@/lib/model/holdings";
import { fromMesosName } from "@/lib/model/mesos-names";
import { mergePorts, NO_PORTS } from "@/lib/model/ports";
import type { Claim, Holding } from "@/lib/model/records";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { double, message, scalar } from "./protobuf";

export interface Resource extends Holding {
  readonly name: string;
  readonly type: "SCALAR" | "RANGES" | "SET";
  /** Empty where it is unreserved. */
  readonly stack: readonly Claim[];
  /** Those of `allocation_info`, `disk`, `revocable`, `shared` and `provider_id` that it has. */
  readonly extras: readonly string[];
  /** The role that it is allocated to. */
  readonly user: string | undefined;
}

const labels = message({
  labels: z.array(message({ key: z.string(), value: z.string().default("") })).default([]),
})
  .refine(
    (list) => new Set(list.labels.map(({ key }) => key)).size === list.labels.length,
    "A label's key may come only once here",
  )
  .transform((list) => Object.fromEntries(list.labels.map(({ key, value }) => [key, value])))
  .pipe(labelsField);

const reservation = message({
  type: z.enum(["STATIC", "DYNAMIC"]).optional(),
  role: roleField.optional(),
  principal: nameField.optional(),
  labels: labels.optional(),
});

const EXTRAS = ["allocation_info", "disk", "revocable", "shared", "provider_id"] as const;
const VALUE_FIELDS = { SCALAR: "scalar", RANGES: "ranges", SET: "set" } as const;
const extra = z.unknown().optional();

const written = message({
  name: z.string().min(1, "A resource needs a name"),
  type: z.enum(["SCALAR", "RANGES", "SET"]),
  scalar: scalar.optional(),
  ranges: message({
    range: z.array(message({ begin: double, end: double })).default([]),
  }).optional(),
  set: extra,
  role: roleField.optional(),
  reservation: reservation.optional(),
  reservations: z.array(reservation).default([]),
  allocation_info: message({ role: roleField.optional() }).optional(),
  disk: extra,
  revocable: extra,
  shared: extra,
  provider_id: extra,
});

type Written = z.output<typeof written>;

/** A sentence where it is wrong. */
function stackIn({ role, reservation: old, reservations }: Written): Claim[] | string {
  if (old?.type ?? old?.role) return '"reservation" may hold neither a type nor a role';
  const isUnreserved = (role ?? DEFAULT_ROLE) === DEFAULT_ROLE;
  if (old && isUnreserved) return "Nothing can be reserved for *";
  const before = isUnreserved ? [] : [{ type: old ? "DYNAMIC" : "STATIC", role, ...old }];
  const claims = (entries: typeof before | typeof reservations): Claim[] =>
    entries.map(({ type, role: holder = DEFAULT_ROLE, principal, labels: given = {} }) => ({
      role: holder,
      kind: type === "STATIC" ? "static" : "dynamic",
      labels: given,
      ...(principal !== undefined && { principal }),
    }));
  if (reservations.length === 0) return claims(before);

  const stack = claims(reservations);
  if (reservations.some(({ type }) => !type) || stack.some((one) => one.role === DEFAULT_ROLE)) {
    return 'Each of "reservations" needs a type, and a role other than *';
  }
  if (role !== undefined && stackKey(claims(before)) !== stackKey(stack)) {
    return '"role" and "reservation" disagree with "reservations"';
  }
  return stackProblem(stack) ?? stack;
}

/** Ranges and sets other than ports come to nothing, since no node here has any. */
function holdingIn({ name, type, ...values }: Written): Holding | string {
  const fields = Object.values(VALUE_FIELDS).filter((field) => values[field] !== undefined);
  if (fields.join() !== VALUE_FIELDS[type]) {
    return `A ${type} resource has "${VALUE_FIELDS[type]}", and no other value`;
  }
  if (values.scalar !== undefined) {
    const ours = fromMesosName(name);
    if (ours === undefined)
      return `"${name}" is no resource of Mesos's; it has cpus, mem, disk and gpus`;
    const read = amountsField.safeParse({ [ours]: values.scalar });
    return read.success
      ? { resources: read.data, ports: NO_PORTS }
      : `${read.error.issues[0]?.message}`;
  }
  const ranges = name === "ports" ? (values.ranges?.range ?? []) : [];
  const read = portsField.safeParse(ranges);
  if (!read.success) return `${read.error.issues[0]?.message}`;
  const count = (ports: Holding["ports"]): number =>
    ports.reduce((sum, { begin, end }) => sum + end - begin + 1, 0);
  return count(ranges) > count(mergePorts(ranges))
    ? "Its ranges overlap"
    : { resources: {}, ports: read.data };
}

export const resourceSchema = written.transform((resource, context): Resource => {
  const [stack, holding] = [stackIn(resource), holdingIn(resource)];
  if (typeof stack === "string" || typeof holding === "string") {
    context.addIssue(typeof stack === "string" ? stack : String(holding));
    return z.NEVER;
  }
  const extras = EXTRAS.filter((field) => resource[field] !== undefined);
  const user = resource.allocation_info?.role;
  return { name: resource.name, type: resource.type, stack, extras, user, ...holding };
});

export interface Pool extends Holding {
  readonly stack: readonly Claim[];
}

/** What the resources come to, for each stack of claims among them. */
export function poolsOf(resources: readonly Resource[]): Pool[] {
  const pools = new Map<string, Pool>();
  for (const resource of resources) {
    const key = stackKey(resource.stack);
    const pool = pools.get(key) ?? { resources: {}, ports: NO_PORTS };
    pools.set(key, { stack: resource.stack, ...joinHoldings(pool, resource) });
  }
  return [...pools.values()];
}

/** Resources as Mesos writes them. */
import { type Amounts, amountOf, resourcesIn, toPublic } from "@/lib/model/amounts";
import { mesosName } from "@/lib/model/mesos-names";
import type { Ports } from "@/lib/model/ports";
import type { Claim, Holding } from "@/lib/model/records";
import { STANDARD_RESOURCES } from "@/lib/model/resources";
import { DEFAULT_ROLE } from "@/lib/model/role-path";

/** What one stack of claims holds. An empty stack is unreserved. */
export interface Pool extends Holding {
  readonly stack: readonly Claim[];
  /** The role that is using it. */
  readonly user?: string;
}

/** Protobuf's JSON leaves an empty list out. */
export function unlessEmpty<Item>(items: readonly Item[]): readonly Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

function byMesosName<Value>(
  amounts: Amounts,
  valueOf: (amount: number) => Value,
): Record<string, Value> {
  return Object.fromEntries(
    resourcesIn(amounts).map((one) => [
      mesosName(one),
      valueOf(toPublic(one, amountOf(amounts, one))),
    ]),
  );
}

/** `{cpus: 2}`. */
export function quantities(amounts: Amounts): Record<string, number> {
  return byMesosName(amounts, (amount) => amount);
}

/** `{cpus: {value: 2}}`, or nothing. */
export function scalarMap(amounts: Amounts): object | undefined {
  return resourcesIn(amounts).length > 0 ? byMesosName(amounts, (value) => ({ value })) : undefined;
}

export function scalarList(amounts: Amounts): object[] {
  return Object.entries(quantities(amounts)).map(([name, value]) => ({
    name,
    type: "SCALAR",
    scalar: { value },
  }));
}

export function portCount(ports: Ports): number {
  return ports.reduce((sum, { begin, end }) => sum + end - begin + 1, 0);
}

/** The older endpoints' form, which always has the four standard names, and ports as text. */
export function flatResources({ resources, ports }: Holding): object {
  const zeros = Object.fromEntries(STANDARD_RESOURCES.map((name) => [name, 0]));
  const ranges = ports.map(({ begin, end }) => `${begin}-${end}`).join(", ");
  return { ...quantities({ ...zeros, ...resources }), ports: ranges ? `[${ranges}]` : undefined };
}

function reservationInfo({ principal, labels }: Claim): object {
  const list = Object.entries(labels).map(([key, value]) => ({ key, value }));
  return { principal, labels: list.length > 0 ? { labels: list } : undefined };
}

/** Both forms where the older one can say it, as Mesos's endpoints give them. */
function reservationFields(stack: readonly Claim[]): object {
  const [first] = stack;
  if (!first) return { role: DEFAULT_ROLE };
  const reservations = stack.map((claim) => ({
    type: claim.kind.toUpperCase(),
    role: claim.role,
    ...reservationInfo(claim),
  }));
  if (stack.length > 1) return { reservations };
  const reservation = first.kind === "dynamic" ? reservationInfo(first) : undefined;
  return { role: first.role, reservation, reservations };
}

export function resourceList(pools: readonly Pool[]): object[] {
  return pools.flatMap(({ resources, ports, stack, user }) => {
    const values = [
      ...scalarList(
        Object.fromEntries(Object.entries(resources).filter(([, amount]) => amount > 0)),
      ),
      ...(ports.length > 0 ? [{ name: "ports", type: "RANGES", ranges: { range: ports } }] : []),
    ];
    const allocation = user === undefined ? undefined : { role: user };
    return values.map((value) => ({
      ...value,
      ...reservationFields(stack),
      allocation_info: allocation,
    }));
  });
}

/** A cluster may have only so many resources, and any tenant's pod can name new ones. */
import { LIMITS } from "@/lib/model/limits";
import type { NodeRecord } from "@/lib/model/records";
import { STANDARD_RESOURCES } from "@/lib/model/resources";
import type { Shape } from "./pods";

/** Stands for resources that no node has, so that their pod still fits nowhere. */
const OTHERS = "other-resources";

/** The rest are left for nodes and quotas. */
const MOST_FROM_PODS = LIMITS.resourceNames / 4;

export class ResourceNames {
  private readonly offered = new Set(STANDARD_RESOURCES);
  private readonly others = new Set<string>();

  offer({ capacity }: NodeRecord): void {
    for (const name in capacity) this.offered.add(name);
  }

  within(shape: Shape): Shape {
    const fresh = Object.keys(shape.limits).filter(
      (name) => !this.offered.has(name) && !this.others.has(name),
    );
    if (this.others.size + fresh.length <= MOST_FROM_PODS) {
      for (const name of fresh) this.others.add(name);
      return shape;
    }
    const known = <Value>(amounts: Readonly<Record<string, Value>>): Record<string, Value> =>
      Object.fromEntries(Object.entries(amounts).filter(([name]) => !fresh.includes(name)));
    return {
      ...shape,
      requests: { ...known(shape.requests), [OTHERS]: 1_000 },
      limits: known(shape.limits),
      containers: shape.containers.map((one) => ({
        ...one,
        requests: known(one.requests),
        limits: known(one.limits),
      })),
    };
  }
}

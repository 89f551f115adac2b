import type { ReadonlyTable } from "@/lib/engine/table";
import { compareText } from "@/lib/model/order";

interface Order {
  readonly keys: readonly string[];
  /** Of `keys`, sorted. */
  readonly positions: readonly number[];
}

/** Sorts what was read from a table, and keeps the order, since few edits add or remove a key. */
export class KeptOrder<Item> {
  /** By the family of a cluster's tables, so that each goes when its cluster does. */
  private readonly lastOrders = new WeakMap<object, Order>();

  constructor(private readonly keyOf: (item: Item) => string) {}

  sorted({ family }: Pick<ReadonlyTable<unknown>, "family">, items: readonly Item[]): Item[] {
    const keys = items.map(this.keyOf);
    let order = this.lastOrders.get(family);
    if (order?.keys.length !== keys.length || order.keys.some((key, at) => key !== keys[at])) {
      const positions = [...keys.keys()].sort((one, two) =>
        compareText(keys[one] as string, keys[two] as string),
      );
      this.lastOrders.set(family, (order = { keys, positions }));
    }
    return order.positions.map((at) => items[at] as Item);
  }
}

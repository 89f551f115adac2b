export interface HeapItem {
  /** Its place in the one heap that holds it, or -1. */
  position: number;
}

/** A binary heap whose items know their place, so that one can be moved after its key changes. */
export class Heap<Item extends HeapItem> {
  private readonly items: Item[] = [];
  /** The least item. Kept beside the list, since it is read far more often than the rest. */
  first: Item | undefined = undefined;

  constructor(private readonly compare: (one: Item, two: Item) => number) {}

  add(item: Item): void {
    item.position = this.items.push(item) - 1;
    this.reorder(item);
  }

  remove(item: Item): void {
    const last = this.items.pop();
    if (last && last !== item) {
      this.put(last, item.position);
      this.reorder(last);
    }
    item.position = -1;
    this.first = this.items[0];
  }

  reorder(item: Item): void {
    let at = item.position;
    while (at > 0) {
      const parent = this.items[(at - 1) >> 1] as Item;
      if (this.compare(item, parent) >= 0) break;
      at = this.put(parent, at);
    }
    while (2 * at + 1 < this.items.length) {
      const left = this.items[2 * at + 1] as Item;
      const right = this.items[2 * at + 2];
      const child = right && this.compare(right, left) < 0 ? right : left;
      if (this.compare(child, item) >= 0) break;
      at = this.put(child, at);
    }
    this.put(item, at);
    this.first = this.items[0];
  }

  /** Returns the place that the item leaves. */
  private put(item: Item, at: number): number {
    const vacated = item.position;
    this.items[at] = item;
    item.position = at;
    return vacated;
  }
}

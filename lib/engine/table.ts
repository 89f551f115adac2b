import type { Steps } from "@/lib/model/steps";

/** A table has so many shelves, and a shelf so many buckets. */
const FAN = 32;

/** What forks share. */
interface Part {
  /** The mark of the table that may write to it. */
  readonly owner: object;
  /** By selection. Kept here, since a `WeakMap` of parts is slow to read and to collect. */
  selected: Map<object, readonly unknown[]> | undefined;
}

class Bucket<Value> extends Map<string, Value> implements Part {
  selected: Part["selected"] = undefined;

  constructor(readonly owner: object) {
    super();
  }
}

interface Shelf<Value> extends Part {
  readonly buckets: (Bucket<Value> | undefined)[];
}

const EMPTY_SHELF: Shelf<never> = {
  owner: {},
  selected: undefined,
  buckets: new Array<undefined>(FAN).fill(undefined),
};

const NOTHING: readonly never[] = [];

function hashOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & (FAN * FAN - 1);
}

const shelfOf = (hash: number): number => (hash / FAN) | 0;

export interface Difference<Value> {
  readonly key: string;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
}

function differencesOf<Value>(old?: Bucket<Value>, bucket?: Bucket<Value>): Difference<Value>[] {
  const differences: Difference<Value>[] = [];
  let kept = 0;
  bucket?.forEach((after, key) => {
    const before = old?.get(key);
    if (before !== undefined) kept++;
    if (before !== after) differences.push({ key, before, after });
  });
  if (!old || kept === old.size) return differences;
  old.forEach((before, key) => {
    if (!bucket?.has(key)) differences.push({ key, before, after: undefined });
  });
  return differences;
}

/** Something to pick out of each value of a table, remembered for the parts that forks share. */
export class Selection<Value, Item> {
  constructor(readonly itemsOf: (value: Value) => readonly Item[]) {}

  recall({ selected }: Part): readonly Item[] | undefined {
    return selected?.get(this) as readonly Item[] | undefined;
  }

  remember(part: Part, items: readonly Item[]): void {
    (part.selected ??= new Map()).set(this, items.length > 0 ? items : NOTHING);
  }
}

/**
 * A map that forks in constant time. A fork shares its shelves, buckets and values with its origin
 * and copies each on the first write, so the origin must not be written to afterwards.
 * Its order of iteration depends on its history: sort wherever order shows.
 */
export class Table<Value> {
  private mark: object = {};
  private readonly ownValues = new Map<string, Value>();

  constructor(
    private readonly copy: (value: Value) => Value,
    /** The same object for all the tables that are forked from one. */
    readonly family: object = {},
    private readonly shelves: Shelf<Value>[] = new Array<Shelf<Value>>(FAN).fill(EMPTY_SHELF),
    private count: number = 0,
  ) {}

  get size(): number {
    return this.count;
  }

  get(key: string): Value | undefined {
    return this.ownValues.get(key) ?? this.lookUp(key);
  }

  values(): Value[] {
    const values: Value[] = [];
    for (const { buckets } of this.shelves) {
      for (const bucket of buckets)
        if (bucket) for (const value of bucket.values()) values.push(value);
    }
    return values;
  }

  /** The items of all values. Only the buckets that have changed since the last time are read. */
  *select<Item>(selection: Selection<Value, Item>): Steps<Item[]> {
    const byShelf: (readonly Item[])[] = [];
    for (const shelf of this.count > 0 ? this.shelves : []) {
      const items = selection.recall(shelf) ?? (yield* this.selectOn(shelf, selection));
      if (items.length > 0) byShelf.push(items);
    }
    return ([] as Item[]).concat(...byShelf);
  }

  /** The values that this fork has set or edited. */
  touched(): Value[] {
    return [...this.ownValues.values()];
  }

  /** The value, safe to change in place. It must exist. */
  edit(key: string): Value {
    const own = this.ownValues.get(key);
    if (own !== undefined) return own;
    const shared = this.lookUp(key);
    if (shared === undefined) throw new Error(`The books have no entry "${key}"`);
    return this.set(key, this.copy(shared));
  }

  set(key: string, value: Value): Value {
    const bucket = this.writableBucket(hashOf(key));
    const size = bucket.size;
    this.count += bucket.set(key, value).size - size;
    this.ownValues.set(key, value);
    return value;
  }

  delete(key: string): void {
    const hash = hashOf(key);
    const bucket = this.writableBucket(hash);
    if (bucket.delete(key)) this.count--;
    if (bucket.size === 0)
      (this.shelves[shelfOf(hash)] as Shelf<Value>).buckets[hash % FAN] = undefined;
    this.ownValues.delete(key);
  }

  fork(): Table<Value> {
    return new Table(this.copy, this.family, this.shelves.slice(), this.count);
  }

  /** The table as it is now. This one goes on as a fork of that would, with nothing touched. */
  snapshot(): ReadonlyTable<Value> {
    this.mark = {};
    this.ownValues.clear();
    return this.fork();
  }

  /** The keys whose value is another object than in `origin`. Shared buckets cost nothing. */
  differencesFrom(origin: ReadonlyTable<Value>): Difference<Value>[] {
    return [...this.eachDifferenceFrom(origin)];
  }

  /** The same, found as they are asked for. */
  *eachDifferenceFrom(origin: ReadonlyTable<Value>): Generator<Difference<Value>> {
    for (let high = 0; high < FAN; high++) {
      const old = ((origin as Table<Value>).shelves[high] as Shelf<Value>).buckets;
      const shelf = (this.shelves[high] as Shelf<Value>).buckets;
      for (let low = 0; shelf !== old && low < FAN; low++) {
        if (shelf[low] !== old[low]) yield* differencesOf(old[low], shelf[low]);
      }
    }
  }

  private lookUp(key: string): Value | undefined {
    const hash = hashOf(key);
    return this.shelves[shelfOf(hash)]?.buckets[hash % FAN]?.get(key);
  }

  private *selectOn<Item>(shelf: Shelf<Value>, selection: Selection<Value, Item>): Steps<Item[]> {
    const all: Item[] = [];
    for (const bucket of shelf.buckets) {
      if (!bucket) continue;
      let items = selection.recall(bucket);
      if (!items) {
        const found: Item[] = [];
        for (const value of bucket.values())
          for (const item of selection.itemsOf(value)) found.push(item);
        items = found;
        if (bucket.owner !== this.mark) selection.remember(bucket, items);
        yield;
      }
      for (const item of items) all.push(item);
    }
    if (shelf.owner !== this.mark) selection.remember(shelf, all);
    return all;
  }

  private writableBucket(hash: number): Bucket<Value> {
    let shelf = this.shelves[shelfOf(hash)] as Shelf<Value>;
    const bucket = shelf.buckets[hash % FAN];
    if (bucket?.owner === this.mark) return bucket;
    if (shelf.owner !== this.mark) {
      shelf = { owner: this.mark, selected: undefined, buckets: shelf.buckets.slice() };
      this.shelves[shelfOf(hash)] = shelf;
    }
    // Quicker than `new Map(bucket)`, which makes a pair of each entry.
    const own = new Bucket<Value>(this.mark);
    bucket?.forEach((value, name) => own.set(name, value));
    shelf.buckets[hash % FAN] = own;
    return own;
  }
}

export type ReadonlyTable<Value> = Pick<
  Table<Value>,
  | "size"
  | "family"
  | "get"
  | "values"
  | "select"
  | "fork"
  | "differencesFrom"
  | "eachDifferenceFrom"
>;

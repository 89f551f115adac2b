import type { Steps } from "@/lib/model/steps";

const BUCKETS = 1024;

function bucketOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & (BUCKETS - 1);
}

export interface Difference<Value> {
  readonly key: string;
  readonly before: Value | undefined;
  readonly after: Value | undefined;
}

/** Something to pick out of each value of a table, remembered for the buckets that forks share. */
export class Selection<Value, Item> {
  readonly byBucket = new WeakMap<object, readonly Item[]>();

  constructor(readonly itemsOf: (value: Value) => readonly Item[]) {}
}

/**
 * A map that forks in constant time. A fork shares its buckets and values with its origin and
 * copies each on the first write, so the origin must not be written to afterwards.
 * Its order of iteration depends on its history: sort wherever order shows.
 */
export class Table<Value> {
  private buckets: (Map<string, Value> | undefined)[] = new Array(BUCKETS).fill(undefined);
  private readonly ownBuckets = new Uint8Array(BUCKETS);
  private readonly ownValues = new Map<string, Value>();
  private count = 0;

  constructor(private readonly copy: (value: Value) => Value) {}

  get size(): number {
    return this.count;
  }

  get(key: string): Value | undefined {
    return this.ownValues.get(key) ?? this.buckets[bucketOf(key)]?.get(key);
  }

  values(): Value[] {
    const values: Value[] = [];
    for (const bucket of this.buckets) bucket?.forEach((value) => values.push(value));
    return values;
  }

  /** The items of all values. Only the buckets that have changed since the last time are read. */
  *select<Item>(selection: Selection<Value, Item>): Steps<Item[]> {
    const all: Item[] = [];
    for (let at = 0; at < BUCKETS; at++) {
      const bucket = this.buckets[at];
      if (!bucket) continue;
      let items = selection.byBucket.get(bucket);
      if (!items) {
        const found: Item[] = [];
        for (const value of bucket.values())
          for (const item of selection.itemsOf(value)) found.push(item);
        items = found;
        if (!this.ownBuckets[at]) selection.byBucket.set(bucket, items);
        yield;
      }
      for (const item of items) all.push(item);
    }
    return all;
  }

  /** The values that this fork has set or edited. */
  touched(): Value[] {
    return [...this.ownValues.values()];
  }

  /** The value, safe to change in place. It must exist. */
  edit(key: string): Value {
    const own = this.ownValues.get(key);
    if (own !== undefined) return own;
    const shared = this.buckets[bucketOf(key)]?.get(key);
    if (shared === undefined) throw new Error(`The books have no entry "${key}"`);
    return this.set(key, this.copy(shared));
  }

  set(key: string, value: Value): Value {
    const bucket = this.writableBucket(key);
    if (!bucket.has(key)) this.count++;
    bucket.set(key, value);
    this.ownValues.set(key, value);
    return value;
  }

  delete(key: string): void {
    if (this.writableBucket(key).delete(key)) this.count--;
    this.ownValues.delete(key);
  }

  fork(): Table<Value> {
    const fork = new Table(this.copy);
    fork.buckets = this.buckets.slice();
    fork.count = this.count;
    return fork;
  }

  /** The keys whose value is another object than in `origin`. Shared buckets cost nothing. */
  differencesFrom(origin: ReadonlyTable<Value>): Difference<Value>[] {
    return [...this.eachDifferenceFrom(origin)];
  }

  /** The same, found as they are asked for. */
  *eachDifferenceFrom(origin: ReadonlyTable<Value>): Generator<Difference<Value>> {
    for (let at = 0; at < BUCKETS; at++) {
      const old = (origin as Table<Value>).buckets[at];
      const bucket = this.buckets[at];
      if (bucket === old) continue;
      for (const [key, after] of bucket ?? []) {
        const before = old?.get(key);
        if (before !== after) yield { key, before, after };
      }
      for (const [key, before] of old ?? []) {
        if (!bucket?.has(key)) yield { key, before, after: undefined };
      }
    }
  }

  private writableBucket(key: string): Map<string, Value> {
    const at = bucketOf(key);
    const bucket = this.buckets[at];
    if (bucket && this.ownBuckets[at]) return bucket;
    this.ownBuckets[at] = 1;
    return (this.buckets[at] = new Map(bucket));
  }
}

export type ReadonlyTable<Value> = Pick<
  Table<Value>,
  "size" | "get" | "values" | "select" | "fork" | "differencesFrom" | "eachDifferenceFrom"
>;

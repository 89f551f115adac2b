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

  /** The values that this fork has set or edited. */
  touched(): Value[] {
    return [...this.ownValues.values()];
  }

  /** The value, safe to change in place. It must exist. */
  edit(key: string): Value {
    const own = this.ownValues.get(key);
    if (own !== undefined) return own;
    const shared = this.get(key);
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
    const differences: Difference<Value>[] = [];
    (origin as Table<Value>).buckets.forEach((old, at) => {
      const bucket = this.buckets[at];
      if (bucket === old) return;
      bucket?.forEach((after, key) => {
        const before = old?.get(key);
        if (before !== after) differences.push({ key, before, after });
      });
      old?.forEach((before, key) => {
        if (!bucket?.has(key)) differences.push({ key, before, after: undefined });
      });
    });
    return differences;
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
  "size" | "get" | "values" | "fork" | "differencesFrom"
>;

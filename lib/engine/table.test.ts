import { expect, test } from "vitest";
import { runToEnd } from "@/lib/model/steps";
import { type ReadonlyTable, Selection, Table } from "./table";
import { Random } from "./testing/random";

interface Entry {
  key: string;
  count: number;
}

const ODD = new Selection(({ key, count }: Entry) => (count % 2 ? [key] : []));
const COUNTS = new Selection(({ key, count }: Entry) => [`${key}=${count}`]);

function expectToHold(table: ReadonlyTable<Entry>, model: Map<string, number>) {
  const entries = [...model];
  expect(table.size).toBe(model.size);
  expect(new Map(table.values().map(({ key, count }) => [key, count]))).toEqual(model);
  expect(runToEnd(table.select(ODD)).sort()).toEqual(
    entries.flatMap(([key, count]) => (count % 2 ? [key] : [])).sort(),
  );
  expect(runToEnd(table.select(COUNTS)).sort()).toEqual(entries.map((one) => one.join("=")).sort());
}

test("forks and snapshots keep what they held, and selections follow every write", () => {
  const random = new Random(1);
  const blank = new Table<Entry>((entry) => ({ ...entry }));
  const finished: [ReadonlyTable<Entry>, Map<string, number>][] = [[blank, new Map()]];
  for (let round = 0; round < 150; round++) {
    const [origin, known] = random.pick(finished.slice(-5));
    const [table, model] = [origin.fork(), new Map(known)];
    for (let step = 0; step < 30; step++) {
      const key = `key-${random.between(0, 400)}`;
      if (!model.has(key)) model.set(key, table.set(key, { key, count: 0 }).count);
      else if (random.chance(0.6)) model.set(key, ++table.edit(key).count);
      else if (model.delete(key)) table.delete(key);
      if (random.chance(0.05)) expectToHold(table, model);
      if (random.chance(0.02)) finished.push([table.snapshot(), new Map(model)]);
    }
    const differing = new Set(table.differencesFrom(origin).map(({ key }) => key));
    const keys = [...new Set([...known.keys(), ...model.keys()])];
    expect(differing).toEqual(new Set(keys.filter((key) => origin.get(key) !== table.get(key))));
    finished.push([table, model]);
  }
  for (const [table, model] of finished) expectToHold(table, model);
});

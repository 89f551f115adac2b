import { seededFractions } from "@/lib/model/seeded";

/** A small seeded source of choices: one seed gives one sequence on every machine. */
export class Random {
  /** From 0 up to, but not including, 1. */
  readonly fraction: () => number;

  constructor(seed: number) {
    this.fraction = seededFractions(seed);
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<const Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  weighted<const Item>(choices: readonly (readonly [item: Item, weight: number])[]): Item {
    let left = this.fraction() * choices.reduce((sum, [, weight]) => sum + weight, 0);
    const chosen = choices.find(([, weight]) => (left -= weight) < 0);
    if (!chosen) throw new Error("No choice has any weight");
    return chosen[0];
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, key: this.fraction() }))
      .sort((one, two) => one.key - two.key)
      .map(({ item }) => item);
  }
}

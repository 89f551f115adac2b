import { firstRows, type Ordering } from "@/lib/model/first-rows";
import type { GroupItem, PersonItem, TokenItem } from "../api/holders";
import { type Filter, textMatcher } from "../query";
import { ROWS_PER_PAGE } from "../select";

type Shown<Item> = { readonly items: readonly Item[]; readonly total: number };

export interface DirectoryView {
  readonly clusters: readonly string[];
  readonly hasProvider: boolean;
  readonly now: number;
  readonly people: Shown<PersonItem>;
  readonly groups: Shown<GroupItem>;
  readonly tokens: Shown<TokenItem>;
}

type Item = GroupItem & { name?: string; email?: string };

export const BY_NAME: Ordering<Item> = { keyOf: ({ id, name = id }) => [name.toLowerCase(), id] };

export function shown<Holder extends Item>(
  holders: readonly Holder[],
  filter: Filter,
): Shown<Holder> {
  const matches = textMatcher(filter);
  const found = holders.filter(({ id, name = id, email = "", grants }) =>
    matches(() => [name, email, ...grants.flatMap(Object.values)]),
  );
  return { items: firstRows<Holder>(found, BY_NAME, ROWS_PER_PAGE), total: found.length };
}

import { Refusal } from "@/lib/model/refusal";
import type { Store } from "@/lib/store/store";

/** What befalls the next commit: a failure on either side of it, or other work that gets in first. */
type Mishap = "fails-before" | "fails-after" | (() => Promise<void>);

export interface UnreliableStore extends Store {
  mishap?: Mishap;
}

export function unreliable(store: Store): UnreliableStore {
  const wrapper: UnreliableStore = {
    ...store,
    async commit(commit) {
      const { mishap } = wrapper;
      wrapper.mishap = undefined;
      if (typeof mishap === "function") await mishap();
      const outcome = mishap === "fails-before" ? undefined : await store.commit(commit);
      if (outcome && mishap !== "fails-after") return outcome;
      throw new Refusal("unavailable", "The database is unavailable: the connection was lost.");
    },
  };
  return wrapper;
}

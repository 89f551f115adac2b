/** How far this tab is in the tour. It is kept in the tab's storage, and so outlasts a reload. */
import { useRouter } from "next/navigation";
import { useSyncExternalStore, useTransition } from "react";
import { clusterPath } from "@/lib/model/paths";
import { useCluster } from "../shell/cluster-context";
import { TOUR } from "./tour-steps";

const KEY = "apportion-tour";

function subscribe(tell: () => void): () => void {
  addEventListener(KEY, tell);
  return () => removeEventListener(KEY, tell);
}

export interface Tour {
  /** A position in `TOUR`, or undefined when no tour is under way. */
  readonly at: number | undefined;
  readonly isLoading: boolean;
  /** Anything but a step's position ends the tour. */
  readonly goTo: (at: number) => void;
}

export function useTour(): Tour {
  const [{ id }, router] = [useCluster(), useRouter()];
  const [isLoading, startLoading] = useTransition();
  const stored = useSyncExternalStore(
    subscribe,
    () => sessionStorage.getItem(KEY),
    () => null,
  );
  return {
    at: stored !== null && TOUR[Number(stored)] ? Number(stored) : undefined,
    isLoading,
    goTo(at) {
      const step = TOUR[at];
      if (step) {
        sessionStorage.setItem(KEY, String(at));
        const href = clusterPath(id, step.segments, step.parameters);
        startLoading(() => router.push(href, { scroll: false }));
      } else sessionStorage.removeItem(KEY);
      dispatchEvent(new Event(KEY));
    },
  };
}

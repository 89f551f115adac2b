"use client";

import { ArrowLeft, ArrowRight } from "lucide-react";
import { usePathname } from "next/navigation";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { clusterPath } from "@/lib/model/paths";
import { useCluster } from "../shell/cluster-context";
import { Button } from "../ui/button";
import { LoadingBar } from "../ui/loading-bar";
import { TOUR, type TourStep } from "./tour-steps";
import type { Tour } from "./use-tour";

/** Between the bar and the card that it has brought into view. */
const GAP_PX = 16;

/** Rings the step's card and brings it into view below `bar`. Returns the way to take the ring off. */
function pointAt({ place }: TourStep, bar: Element): () => void {
  const card = document.querySelector(`main [aria-label^="${place}"]`)?.closest("section");
  if (card) {
    card.setAttribute("data-toured", "");
    const [{ top, bottom }, below] = [card.getBoundingClientRect(), bar.clientHeight + GAP_PX];
    // The page's heading stays in view where the card has room beneath it.
    const hasRoom = bottom + scrollY <= innerHeight || top + scrollY < innerHeight / 2;
    scrollTo({ top: hasRoom ? 0 : top + scrollY - below });
  }
  return () => card?.removeAttribute("data-toured");
}

export function TourPanel({ tour, at }: { tour: Tour; at: number }): ReactNode {
  const step = TOUR[at] as TourStep;
  const isThere = usePathname() === clusterPath(useCluster().id, step.segments);
  const next = useRef<HTMLButtonElement>(null);
  useEffect(() => next.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    const bar = next.current?.closest("section");
    return isThere && bar ? pointAt(step, bar) : undefined;
  }, [isThere, step]);

  const back = (): void => tour.goTo(Math.max(0, at - 1));
  const onKeyDown = ({ key, altKey, metaKey }: KeyboardEvent): void => {
    if (altKey || metaKey) return;
    if (key === "ArrowLeft") back();
    if (key === "ArrowRight" && at + 1 < TOUR.length) tour.goTo(at + 1);
    if (key === "Escape") tour.goTo(-1);
  };
  return (
    <div
      role="group"
      aria-label="Tour"
      onKeyDown={onKeyDown}
      className="flex flex-wrap items-end justify-between gap-x-8 gap-y-2 pt-1 pb-2"
    >
      <div aria-live="polite" aria-atomic className="max-w-4xl min-w-0 flex-1 basis-96">
        <h2 className="text-base font-semibold">{step.title}</h2>
        <p className="lg:min-h-12 lg:text-base">{step.text}</p>
      </div>
      <div className="ml-auto flex items-center gap-2">
        {!isThere && !tour.isLoading && (
          <Button
            variant="quiet"
            onClick={() => {
              next.current?.focus();
              tour.goTo(at);
            }}
          >
            Show me
          </Button>
        )}
        <Button aria-disabled={at === 0} onClick={back}>
          <ArrowLeft /> Back
        </Button>
        <Button ref={next} variant="primary" className="w-20" onClick={() => tour.goTo(at + 1)}>
          {at + 1 < TOUR.length ? (
            <>
              Next <ArrowRight />
            </>
          ) : (
            "Finish"
          )}
        </Button>
        {tour.isLoading && <LoadingBar />}
      </div>
    </div>
  );
}

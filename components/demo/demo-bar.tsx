"use client";

import clsx from "clsx";
import { Map as MapIcon, RotateCcw, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { meets } from "@/lib/access/access";
import { PLAY_MINUTES } from "@/lib/model/demo";
import { OpenForm } from "../forms/sheet-context";
import { Only, useCaller } from "../shell/caller-context";
import { useCluster } from "../shell/cluster-context";
import { Button } from "../ui/button";
import { PlayButton } from "./controls";
import { TourPanel } from "./tour";
import { TOUR } from "./tour-steps";
import { type Tour, useTour } from "./use-tour";

function Bar({ isPlaying }: { isPlaying: boolean }): ReactNode {
  const { at, isLoading, goTo: moveTo } = useTour();
  const toggle = useRef<HTMLButtonElement>(null);
  const goTo: Tour["goTo"] = (wanted) => {
    if (!TOUR[wanted]) toggle.current?.focus({ preventScroll: true });
    moveTo(wanted);
  };
  const isTouring = at !== undefined;
  return (
    <section
      aria-label="Demo"
      className={clsx(
        "top-0 z-20 border-b bg-surface px-4 py-1.5 md:px-8 print:hidden",
        (isTouring || isPlaying) && "sticky shadow-sm",
      )}
    >
      <div className="flex flex-wrap items-center justify-between gap-x-4">
        <p className="flex flex-wrap gap-x-4 text-muted">
          {isTouring ? (
            <span>
              {TOUR[at]?.story} · step {at + 1} of {TOUR.length}
            </span>
          ) : (
            !isPlaying && <span className="max-sm:hidden">A made-up cluster, safe to change.</span>
          )}
          {isPlaying && (
            <span className={clsx("text-ink", isTouring && "max-md:hidden")}>
              Simulated work is coming and going, for up to {PLAY_MINUTES} minutes.
            </span>
          )}
        </p>
        <div className="-mx-2 flex gap-1 max-sm:grow">
          <Button ref={toggle} variant="quiet" onClick={() => goTo(isTouring ? -1 : 0)}>
            {isTouring ? <X /> : <MapIcon />} {isTouring ? "End the tour" : "Take the tour"}
          </Button>
          <Only need="operator">
            <PlayButton isPlaying={isPlaying} />
          </Only>
          <OpenForm variant="quiet" opens={{ form: "resetDemo", props: {} }}>
            <RotateCcw /> Reset
          </OpenForm>
        </div>
      </div>
      {isTouring && <TourPanel at={at} tour={{ at, isLoading, goTo }} />}
    </section>
  );
}

/** Above each page of the demo. The tour names every team, so a subtree grant gets none of it. */
export function DemoBar(): ReactNode {
  const [{ demo }, { access }] = [useCluster(), useCaller()];
  return demo && meets(access, "whole") ? <Bar isPlaying={demo.isPlaying} /> : null;
}

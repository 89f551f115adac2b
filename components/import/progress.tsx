import type { ReactNode } from "react";
import type { Stage } from "./upload";

const STAGES: Readonly<Record<Stage, string>> = {
  uploading: "Uploading the files",
  reading: "Reading the files",
  placing: "Placing the work",
  checking: "Checking the totals",
  saving: "Saving",
};

export function Progress({ stage, applying }: { stage: Stage; applying: boolean }): ReactNode {
  const stages = Object.keys(STAGES).filter((one) => applying || one !== "saving");
  const step = stages.indexOf(stage) + 1;
  const text = `${STAGES[stage]}…`;
  return (
    <div className="flex flex-col gap-2">
      <p className="flex justify-between gap-4">
        {text}
        <span className="text-muted">
          Step {step} of {stages.length}
          {!applying && ". This is a trial: nothing changes yet."}
        </span>
      </p>
      <div
        role="progressbar"
        aria-label={applying ? "Importing" : "Trying the import"}
        aria-valuemin={0}
        aria-valuemax={stages.length}
        aria-valuenow={step - 1}
        aria-valuetext={text}
        className="flex h-1.5 gap-1"
      >
        {stages.map((one, at) => (
          <span
            key={one}
            className={`flex-1 rounded-full ${at >= step ? "bg-track" : "bg-accent"} ${at === step - 1 ? "animate-pulse" : ""}`}
          />
        ))}
      </div>
    </div>
  );
}

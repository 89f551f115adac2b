import type { ReactNode } from "react";
import type { ImportOutcome } from "@/lib/views/api/schemas";
import { describeEffects } from "../forms/api";
import { Card } from "../ui/page";
import { ApplicationCard, ClusterCard } from "./fabric-cards";
import { MarathonCard, SnapshotCard } from "./platform-cards";
import { Diagnostics, FileCard, Totals } from "./understood";

/** Nothing for a snapshot, whose tasks were running before it came. */
export function effectsOf({ snapshot, effects }: ImportOutcome): string {
  return snapshot ? "" : describeEffects(effects);
}

interface Props {
  outcome: ImportOutcome;
  isApplied: boolean;
  /** Whether what the files lack is removed. */
  removes: boolean;
  /** The button or link that leads on. */
  next: ReactNode;
}

/** The cluster as an import leaves it, then a card for each thing that was read. */
export function Outcome({ outcome, isApplied, removes, next }: Props): ReactNode {
  const { cluster, diagnostics, snapshot, marathon, serviceFabric, files } = outcome;
  const effects = effectsOf(outcome);
  const title = isApplied
    ? `Imported: ${cluster.name} now has`
    : `After this import, ${cluster.name} would have`;
  return (
    <>
      <Card title={title} aside={next}>
        <Totals cluster={cluster} />
        {effects && <p className="px-4 pb-4 text-muted">Its effects: {effects}</p>}
        <Diagnostics diagnostics={diagnostics} />
      </Card>
      {snapshot && <SnapshotCard reading={snapshot} />}
      {marathon && <MarathonCard reading={marathon} removes={removes} />}
      {serviceFabric?.application && (
        <ApplicationCard reading={serviceFabric.application} removes={removes} />
      )}
      {serviceFabric?.cluster && <ClusterCard reading={serviceFabric.cluster} removes={removes} />}
      <div className="grid items-start gap-5 empty:hidden xl:grid-cols-2">
        {files.map((reading) => (
          <FileCard key={reading.file} reading={reading} removes={removes} />
        ))}
      </div>
    </>
  );
}

import type { ReactNode } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import type { MarathonReading, SnapshotReading } from "@/lib/model/readings";
import { Card, Facts } from "../ui/page";
import { Changes } from "./understood";

export function SnapshotCard({ reading }: { reading: SnapshotReading }): ReactNode {
  const { platform, version = "", files, counts } = reading;
  const figures = Object.entries(counts).map(([what, count]) => `${what}: ${formatNumber(count)}`);
  return (
    <Card title={`A snapshot of ${platform} ${version}`.trim()}>
      <Facts
        facts={[
          [
            "Becomes",
            "An observed cluster: tasks stay where the files say, and importing again replaces it.",
          ],
          ["Files", files.map(({ file, kind }) => `${file} (${kind})`).join(", ")],
          ["Holds", figures.join(" · ")],
        ]}
      />
    </Card>
  );
}

export function MarathonCard({
  reading,
  removes,
}: {
  reading: MarathonReading;
  removes: boolean;
}): ReactNode {
  const { apps, pods, scheduler, workloads } = reading;
  return (
    <Card title={`${counted(apps, "app")} and ${counted(pods, "pod")} of ${scheduler}`}>
      <Changes tallies={workloads} noun="workload" removes={removes} />
    </Card>
  );
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { UsageReport } from "@/components/history/report";
import { readReport } from "@/lib/server/history";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { periodIn } from "@/lib/views/api/history";
import { paletteOf } from "@/lib/views/pages/palette";

export const metadata: Metadata = { title: "Report" };

export default async function ReportPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, frame, now, service } = await loadPage(props, ["report"]);
  const report = await readReport(service, frame.cluster, periodIn(frame.address.parameters, now));
  return (
    <UsageReport {...frame} name={state.cluster.name} view={report} roleOf={paletteOf(state)} />
  );
}

import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { WorkloadDetail } from "@/components/workloads/workload";
import { breathing } from "@/lib/server/breathe";
import { type ClusterPageProps, loadPage, nameIn } from "@/lib/server/pages";
import { explanationOf } from "@/lib/views/api/explanation";
import { workloadView } from "@/lib/views/pages/workloads";

type Props = ClusterPageProps<{ name: string }>;

export async function generateMetadata(props: Props): Promise<Metadata> {
  return { title: (await props.params).name };
}

export default async function WorkloadPage(props: Props): Promise<ReactNode> {
  const name = await nameIn(props);
  const { state, query, frame, now } = await loadPage(props, ["workloads", name]);
  const view = workloadView(state, name, query) ?? notFound();
  const asked = { workload: name, index: view.shownTask, fixes: false };
  const explanation = await breathing(explanationOf(state, asked, now));
  return <WorkloadDetail {...frame} view={view} explanation={explanation} />;
}

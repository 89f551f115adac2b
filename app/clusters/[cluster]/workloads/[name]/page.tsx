import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { WorkloadDetail } from "@/components/workloads/workload";
import { type ClusterPageProps, loadPage, nameIn } from "@/lib/server/pages";
import { workloadView } from "@/lib/views/pages/workloads";

type Props = ClusterPageProps<{ name: string }>;

export async function generateMetadata(props: Props): Promise<Metadata> {
  return { title: (await props.params).name };
}

export default async function WorkloadPage(props: Props): Promise<ReactNode> {
  const name = await nameIn(props);
  const { state, query, frame } = await loadPage(props, ["workloads", name]);
  return <WorkloadDetail {...frame} view={workloadView(state, name, query) ?? notFound()} />;
}

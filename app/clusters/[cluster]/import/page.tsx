import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Import } from "@/components/import/import";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";

export const metadata: Metadata = { title: "Import" };

export default async function ImportPage(props: ClusterPageProps): Promise<ReactNode> {
  await loadPage(props, ["import"], "operator");
  return <Import />;
}

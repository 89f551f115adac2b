import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Roles } from "@/components/roles/roles";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { rolesView } from "@/lib/views/pages/roles";

export const metadata: Metadata = { title: "Roles" };

export default async function RolesPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, query, frame } = await loadPage(props, ["roles"]);
  return <Roles {...frame} view={rolesView(state, query)} />;
}

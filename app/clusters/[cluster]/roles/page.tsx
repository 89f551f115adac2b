import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Roles } from "@/components/roles/roles";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { rolesView } from "@/lib/views/pages/roles";
import { hasSchedulers, schedulersView } from "@/lib/views/pages/schedulers";

export const metadata: Metadata = { title: "Roles" };

export default async function RolesPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, query, frame } = await loadPage(props, ["roles"]);
  const schedulers = { any: hasSchedulers(state), view: schedulersView(state, query) };
  return <Roles {...frame} view={rolesView(state, query)} schedulers={schedulers} />;
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Settings } from "@/components/settings/settings";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { settingsView } from "@/lib/views/pages/settings";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, frame } = await loadPage(props, ["settings"]);
  return <Settings {...frame} view={settingsView(state)} />;
}

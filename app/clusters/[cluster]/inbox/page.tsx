import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Inbox } from "@/components/inbox/inbox";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { readInbox } from "@/lib/server/quota-requests";

export const metadata: Metadata = { title: "Inbox" };

export default async function InboxPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, frame, service } = await loadPage(props, ["inbox"]);
  return <Inbox cluster={frame.cluster} view={await readInbox(service, state)} />;
}

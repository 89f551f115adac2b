import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Draft } from "@/components/plan/draft";
import { tryDraft } from "@/lib/server/draft-trials";
import { type ClusterPageProps, loadPage, nameIn } from "@/lib/server/pages";
import { draftView } from "@/lib/views/pages/plan";

export const metadata: Metadata = { title: "Plan" };

export default async function DraftPage(
  props: ClusterPageProps<{ name: string }>,
): Promise<ReactNode> {
  const id = await nameIn(props);
  const { state, frame, service } = await loadPage(props, ["plan", id], "whole");
  const [draft = notFound()] = await service.store.drafts(frame.cluster, id);
  return (
    <Draft
      {...frame}
      view={draftView(state, draft, await tryDraft(service, frame.cluster, draft))}
    />
  );
}

import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Replay } from "@/components/replay/replay";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { presetsFor } from "@/lib/server/replays";

export const metadata: Metadata = { title: "Replay" };

export default async function ReplayPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, frame, now } = await loadPage(props, ["replay"], "whole");
  const presets = await presetsFor(state, now);
  return <Replay key={frame.cluster} presets={presets} asked={frame.address.parameters.demand} />;
}

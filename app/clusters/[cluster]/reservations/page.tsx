import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Reservations } from "@/components/reservations/reservations";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { reservationsView } from "@/lib/views/pages/reservations";

export const metadata: Metadata = { title: "Reservations" };

export default async function ReservationsPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, query, frame } = await loadPage(props, ["reservations"]);
  return <Reservations {...frame} view={reservationsView(state, query)} />;
}

import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { RoleDetail } from "@/components/roles/role";
import { isOpen } from "@/lib/model/quota-requests";
import { breathing } from "@/lib/server/breathe";
import { readHistory } from "@/lib/server/history";
import { type ClusterPageProps, loadPage, nameIn } from "@/lib/server/pages";
import { listRequests } from "@/lib/server/quota-requests";
import { periodIn } from "@/lib/views/api/history";
import { requestItem } from "@/lib/views/api/quota-requests";
import { roleBookOf, roleView } from "@/lib/views/pages/role";

type Props = ClusterPageProps<{ name: string }>;

export async function generateMetadata(props: Props): Promise<Metadata> {
  return { title: (await props.params).name };
}

export default async function RolePage(props: Props): Promise<ReactNode> {
  const role = await nameIn(props);
  const { state, query, frame, now, service } = await loadPage(props, ["roles", role]);
  const view = await breathing(roleView(state, roleBookOf(state, role) ?? notFound(), query, now));
  const history = await readHistory(service, frame.cluster, {
    ...periodIn(frame.address.parameters, now),
    role,
  });
  const requests = (await listRequests(service, state)).filter(
    (one) => one.role === role && isOpen(one),
  );
  return (
    <RoleDetail {...frame} view={view} history={history} requests={requests.map(requestItem)} />
  );
}

import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Directory } from "@/components/access/directory";
import { ServerFrame } from "@/components/shell/server-frame";
import { Administration } from "@/lib/server/identity/administration";
import { loadService } from "@/lib/server/pages";
import { shown } from "@/lib/views/pages/directory";
import { readPageQuery, type SearchParams } from "@/lib/views/query";

export const metadata: Metadata = { title: "People and tokens" };

export default async function DirectoryPage(props: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const [service, query] = [await loadService(), readPageQuery(await props.searchParams)];
  const { caller, identity } = service;
  if (!caller.admin || !identity.settings) notFound();
  const administration = new Administration(service);
  const view = {
    clusters: (await service.all()).map(({ cluster }) => cluster.id),
    hasProvider: identity.settings.oidc !== undefined,
    now: service.now(),
    people: shown(await administration.people(), query),
    groups: shown(await administration.groups(), query),
    tokens: shown(await administration.tokens(), query),
  };
  return (
    <ServerFrame caller={caller}>
      <Directory address={{ path: "/settings", parameters: { q: query.q } }} view={view} />
    </ServerFrame>
  );
}

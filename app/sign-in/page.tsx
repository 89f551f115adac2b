import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { SignIn } from "@/components/access/sign-in";
import { localPath } from "@/lib/model/paths";
import { loadVisitor } from "@/lib/server/pages";
import { getService } from "@/lib/server/runtime";
import type { SearchParams } from "@/lib/views/query";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage(props: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const { next, error } = await props.searchParams;
  if (await loadVisitor()) redirect(localPath(next));
  const { identity, store } = await getService();
  const isFirst = !(await store.directory.hasPeople());
  return (
    <SignIn
      next={localPath(next)}
      hasProvider={identity.settings?.oidc !== undefined}
      isFirst={isFirst}
      providerError={error?.toString()}
    />
  );
}

import type { ReactNode } from "react";
import { SheetHost } from "@/components/forms/sheet-host";
import { ClusterProvider } from "@/components/shell/cluster-context";
import { MirrorBanner } from "@/components/shell/mirror-banner";
import { SideBar } from "@/components/shell/side-bar";
import { loadCluster, loadClusters } from "@/lib/server/pages";
import { shellView } from "@/lib/views/pages/shell";

interface Props {
  params: Promise<{ cluster: string }>;
  children: ReactNode;
}

export default async function ClusterLayout({ params, children }: Props): Promise<ReactNode> {
  const state = await loadCluster((await params).cluster);
  return (
    <ClusterProvider cluster={shellView(state, await loadClusters())}>
      <SheetHost>
        <a
          href="#page"
          className="fixed top-2 left-2 z-50 rounded-md bg-surface px-3 py-2 not-focus:sr-only"
        >
          Skip to the page
        </a>
        <div className="lg:flex">
          <SideBar />
          <main id="page" tabIndex={-1} className="min-w-0 flex-1 outline-none">
            <MirrorBanner />
            {children}
          </main>
        </div>
      </SheetHost>
    </ClusterProvider>
  );
}

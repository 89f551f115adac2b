import type { ReactNode } from "react";
import { DemoBar } from "@/components/demo/demo-bar";
import { SheetHost } from "@/components/forms/sheet-host";
import { CallerProvider } from "@/components/shell/caller-context";
import { ClusterProvider } from "@/components/shell/cluster-context";
import { LeadViewBanner } from "@/components/shell/lead-view";
import { MirrorBanner } from "@/components/shell/mirror-banner";
import { SideBar } from "@/components/shell/side-bar";
import { loadCluster, loadService } from "@/lib/server/pages";
import { readInbox } from "@/lib/server/quota-requests";
import { shellView } from "@/lib/views/pages/shell";

interface Props {
  params: Promise<{ cluster: string }>;
  children: ReactNode;
}

export default async function ClusterLayout({ params, children }: Props): Promise<ReactNode> {
  const state = await loadCluster((await params).cluster);
  const service = await loadService();
  const { count } = await readInbox(service, state);
  return (
    <ClusterProvider cluster={shellView(state, await service.all(), count)}>
      <CallerProvider caller={service.caller} cluster={state.cluster.id}>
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
              <LeadViewBanner view={service.caller.view} />
              <DemoBar />
              <MirrorBanner />
              {children}
            </main>
          </div>
        </SheetHost>
      </CallerProvider>
    </ClusterProvider>
  );
}

"use client";

/** An operator's look at the cluster as the lead of one role has it: the ways in, and the way back. */
import { Glasses } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import type { LeadView } from "@/lib/model/grants";
import { API_ROOT, clusterPath } from "@/lib/model/paths";
import { callApi } from "../forms/api";
import { Form } from "../forms/form";
import { RoleField } from "../forms/shared-fields";
import { useSheets } from "../forms/sheet-context";
import { requireText } from "../forms/values";
import { Button } from "../ui/button";
import { Only } from "./caller-context";
import { useCluster } from "./cluster-context";

const ROUTE = `${API_ROOT}/session/view`;

/** The browser's tabs share the cookie, so each must hear when it changes. */
let channel: BroadcastChannel | undefined;

function otherTabs(): BroadcastChannel {
  return (channel ??= new BroadcastChannel("apportion-view"));
}

/** It ends on a whole new page, so that nothing of the wider view stays in the browser's memory. */
export async function enterLeadView(view: LeadView): Promise<void> {
  await callApi(ROUTE, "PUT", view);
  location.assign(clusterPath(view.cluster, ["roles", view.role]));
  otherTabs().postMessage("entered");
}

export async function leaveLeadView(): Promise<void> {
  await callApi(ROUTE, "DELETE");
  location.reload();
  otherTabs().postMessage("left");
}

export function LeadViewButton({ role }: { role: string }): ReactNode {
  const [{ id }, { announceFailure }] = [useCluster(), useSheets()];
  const enter = (): void => void enterLeadView({ cluster: id, role }).catch(announceFailure);
  return (
    <Only need="operator">
      <Button onClick={enter}>View as its lead</Button>
    </Only>
  );
}

export function LeadViewForm(_props: object): ReactNode {
  const { id } = useCluster();
  return (
    <Form
      title="View as a lead"
      intro="You will see only what a lead of this role sees, and may do only what they may, in every tab of this browser until you go back. Changes that you make are real, and recorded under your own name."
      submitLabel="View as its lead"
      save={async (values) => {
        const role = requireText(values, "role", "a role");
        await enterLeadView({ cluster: id, role });
        // The page is going, and the form with it.
        return new Promise(() => {});
      }}
    >
      <RoleField />
    </Form>
  );
}

/** On every page, view or no view, since another tab may start one. */
export function LeadViewBanner({ view }: { view: LeadView | undefined }): ReactNode {
  const router = useRouter();
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    const refresh = (): void => router.refresh();
    otherTabs().addEventListener("message", refresh);
    return () => otherTabs().removeEventListener("message", refresh);
  }, [router]);
  if (!view) return null;
  return (
    <section
      aria-label="Viewing as a lead"
      className="sticky top-0 z-20 flex items-center gap-x-3 border-b bg-accent-soft px-4 py-1.5 md:px-8 print:static"
    >
      <Glasses className="size-4 shrink-0 text-accent max-sm:hidden" />
      <p className="mr-auto min-w-0 wrap-anywhere">
        You are viewing {view.cluster} as a lead of <b className="font-semibold">{view.role}</b>.{" "}
        {problem ? (
          <span role="alert" className="text-danger">
            {problem}
          </span>
        ) : (
          <span className="text-muted">Changes are real, and made in your name.</span>
        )}
      </p>
      <Button
        className="print:hidden"
        onClick={() => void leaveLeadView().catch(({ message }: Error) => setProblem(message))}
      >
        Back to my view
      </Button>
    </section>
  );
}

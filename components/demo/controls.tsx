"use client";

import { Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { apiPath } from "@/lib/model/paths";
import { callApi } from "../forms/api";
import { Form } from "../forms/form";
import { useSheets } from "../forms/sheet-context";
import { useCluster } from "../shell/cluster-context";
import { Button } from "../ui/button";

/** Either way is a new revision, which is how the page hears of it. */
export async function setPlaying(cluster: string, isPlaying: boolean): Promise<void> {
  await callApi(apiPath(cluster, ["demo", "play"]), isPlaying ? "PUT" : "DELETE");
}

export function PlayButton({ isPlaying }: { isPlaying: boolean }): ReactNode {
  const [{ id }, { announceFailure }] = [useCluster(), useSheets()];
  const toggle = (): void => void setPlaying(id, !isPlaying).catch(announceFailure);
  return (
    <Button variant="quiet" className="w-19" onClick={toggle}>
      {isPlaying ? <Pause /> : <Play />} {isPlaying ? "Pause" : "Play"}
    </Button>
  );
}

export function ResetDemoForm(_props: object): ReactNode {
  const { id } = useCluster();
  return (
    <Form
      title="Reset the demo"
      intro="This puts the demo back as it first was, at once and for everyone, and stops its simulated work."
      submitLabel="Reset the demo"
      destructive
      save={async () => {
        await callApi(apiPath(id, ["demo", "reset"]), "POST");
        return { message: "The demo is as it first was." };
      }}
    >
      <div>
        <h3 className="font-medium">What is lost</h3>
        <p className="text-muted">
          Every change to its nodes, workloads, quotas, weights, reservations and settings, and all
          that was added or imported into it. To keep those,{" "}
          <a href={apiPath(id, "export")} download className="link">
            export the cluster
          </a>{" "}
          first.
        </p>
      </div>
      <div>
        <h3 className="font-medium">What is kept</h3>
        <p className="text-muted">
          Its activity, trends, drafts and quota requests. Other clusters are not touched.
        </p>
      </div>
    </Form>
  );
}

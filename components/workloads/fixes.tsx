"use client";

import { type ReactNode, useState } from "react";
import { tasksIn } from "@/lib/model/audit";
import { counted } from "@/lib/model/format";
import { apiPath } from "@/lib/model/paths";
import { isWhole } from "@/lib/model/sight";
import type { Explanation } from "@/lib/views/api/explanation";
import type { FixItem, RequestItem } from "@/lib/views/api/fixes";
import { callApi } from "../forms/api";
import { OpenForm } from "../forms/sheet-context";
import { useAnswer } from "../forms/use-answer";
import { useCaller } from "../shell/caller-context";
import { useCluster } from "../shell/cluster-context";

function Line({ workload, fix }: { workload: string; fix: FixItem }): ReactNode {
  const { summary, starts, costs, commands, effects } = fix;
  const others = tasksIn(effects.started.filter((one) => one.workload !== workload));
  return (
    <li className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-2.5">
      <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
        <p className="font-medium">{summary}</p>
        <p className="text-muted">
          Starts {counted(starts, "task")} of it
          {others > 0 && `, and ${counted(others, "other task")}`}.{" "}
          {costs.join(" ") || "It takes nothing from another role."}
        </p>
      </div>
      <OpenForm
        aria-label={`Preview: ${summary}`}
        opens={{ form: "fix", props: { workload, summary, costs, commands } }}
      >
        Preview
      </OpenForm>
    </li>
  );
}

function RequestLine({
  workload,
  request: { summary, starts, role, limit },
}: {
  workload: string;
  request: RequestItem;
}): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-2.5">
      <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
        <p className="font-medium">{summary}</p>
        <p className="text-muted">
          Starts {counted(starts, "task")} of it. Only an operator can do this.
        </p>
      </div>
      <OpenForm opens={{ form: "ask", props: { role, limit, reason: `To start ${workload}.` } }}>
        Ask for it
      </OpenForm>
    </li>
  );
}

/** Asked for after the page has come, since each fix is tried by the engine. */
export function Fixes({
  workload,
  index,
}: {
  workload: string;
  index: number | undefined;
}): ReactNode {
  const { id, revision } = useCluster();
  const { sight } = useCaller().access;
  const [asked, setAsked] = useState(revision);
  const { reply, error, isAsking } = useAnswer(`${id} ${asked} ${index} ${workload}`, (signal) =>
    callApi<Explanation>(apiPath(id, "explain", { workload, index }), "GET", undefined, signal),
  );
  // One search at a time, so that on a busy cluster each comes to its end.
  if (!isAsking && asked !== revision) setAsked(revision);
  return (
    <div className="border-t" aria-busy={isAsking}>
      <h3 className="px-4 pt-3 text-xs font-medium text-muted">
        Fixes, each tried on a copy of the cluster
      </h3>
      {reply && reply.fixes.length + reply.requests.length > 0 ? (
        <ul aria-label="Fixes" className="divide-y">
          {reply.requests.map((request) => (
            <RequestLine key={request.summary} workload={workload} request={request} />
          ))}
          {reply.fixes.map((fix) => (
            <Line key={fix.summary} workload={workload} fix={fix} />
          ))}
        </ul>
      ) : (
        <p role="status" className="px-4 pt-2 pb-4 text-muted">
          {isAsking
            ? "Trying fixes…"
            : (error?.message ??
              `The search, which is bounded, found no edit that starts it.${isWhole(sight) ? "" : " An operator may have one that is beyond your grant."}`)}
        </p>
      )}
    </div>
  );
}

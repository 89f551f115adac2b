import type { ReactNode } from "react";
import { formatPublic, listed } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { isOpen } from "@/lib/model/quota-requests";
import { resourceNoun } from "@/lib/model/resources";
import type { RequestItem } from "@/lib/views/api/quota-requests";
import { OpenForm } from "../forms/sheet-context";
import { Only } from "../shell/caller-context";
import { Badge, type Tone } from "../ui/badge";
import { Link } from "../ui/link";
import { Card } from "../ui/page";
import { Time } from "../ui/time";
import { Dismiss } from "./dismiss";
import { RecentUse } from "./recent-use";

const STATUSES: Record<RequestItem["status"], readonly [string, Tone]> = {
  open: ["Open", "neutral"],
  "approved-elsewhere": ["Approved, not yet in the mirror", "accent"],
  approved: ["Approved", "accent"],
  declined: ["Declined", "warning"],
  withdrawn: ["Withdrawn", "neutral"],
};

function Change({ of }: { of: RequestItem["asked"] }): ReactNode {
  const parts = (["guarantee", "limit"] as const).flatMap((side) =>
    Object.entries(of[side]).map(
      ([name, amount]) => `a ${resourceNoun(name)} ${side} of ${formatPublic(name, amount)}`,
    ),
  );
  return (
    <>
      {listed(parts)}
      {of.expiresAt && (
        <>
          , until <Time at={Date.parse(of.expiresAt)} />
        </>
      )}
    </>
  );
}

function Actions({ cluster, request }: { cluster: string; request: RequestItem }): ReactNode {
  const { id, role, status } = request;
  if (!isOpen(request)) return <Dismiss cluster={cluster} id={id} role={role} />;
  return (
    <div className="flex gap-2">
      <OpenForm opens={{ form: "closeRequest", props: { id, role, decision: "withdraw" } }}>
        Withdraw
      </OpenForm>
      <Only need="operator">
        <OpenForm opens={{ form: "closeRequest", props: { id, role, decision: "decline" } }}>
          Decline
        </OpenForm>
      </Only>
      {status === "open" && (
        <OpenForm variant="primary" opens={{ form: "approve", props: { request } }}>
          Review
        </OpenForm>
      )}
    </div>
  );
}

function Request({ cluster, request }: { cluster: string; request: RequestItem }): ReactNode {
  const { role, status, asked, reason, by, at, use, answer } = request;
  const [label, tone] = STATUSES[status];
  return (
    <li
      aria-label={`Request for ${role}`}
      className="flex flex-wrap items-start gap-x-6 gap-y-2 px-4 py-3 wrap-anywhere"
    >
      <div className="flex max-w-3xl min-w-0 flex-1 basis-80 flex-col gap-1.5 md:mr-auto">
        <p className="font-medium">
          <Link href={clusterPath(cluster, ["roles", role])} className="link">
            {role}
          </Link>{" "}
          {answer ? "asked" : "asks"} for <Change of={asked} />. <Badge tone={tone}>{label}</Badge>
        </p>
        <p>
          “{reason}”{" "}
          <span className="text-xs text-muted">
            {by} · <Time at={Date.parse(at)} />
          </span>
        </p>
        {status === "open" && <RecentUse use={use} />}
        {answer && (
          <p>
            {answer.granted ? (
              <>
                Granted: <Change of={answer.granted} />.{" "}
              </>
            ) : (
              `${label}. `
            )}
            {answer.note && `“${answer.note}” `}
            <span className="text-xs text-muted">
              {answer.by} · <Time at={Date.parse(answer.at)} />
            </span>
          </p>
        )}
        {status === "approved-elsewhere" && (
          <Only need="operator">
            <p className="text-muted">
              Run this on the real cluster, then import it again.
              {answer?.granted?.expiresAt && " Nothing lapses there, so take it back by hand."}
            </p>
            <pre className="rounded-md bg-sunken p-3 text-xs whitespace-pre-wrap">
              {answer?.script}
            </pre>
          </Only>
        )}
      </div>
      <Actions cluster={cluster} request={request} />
    </li>
  );
}

export function Requests({
  title,
  cluster,
  requests,
}: {
  title: string;
  cluster: string;
  requests: readonly RequestItem[];
}): ReactNode {
  if (requests.length === 0) return null;
  return (
    <Card title={title}>
      <ul className="divide-y border-t">
        {requests.map((request) => (
          <Request key={request.id} cluster={cluster} request={request} />
        ))}
      </ul>
    </Card>
  );
}

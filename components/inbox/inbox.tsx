import type { ReactNode } from "react";
import { counted, listed } from "@/lib/model/format";
import type { Inbox as InboxView } from "@/lib/views/api/inbox";
import { Link } from "../ui/link";
import { SeverityIcon } from "../ui/notice";
import { Card, Empty, Page } from "../ui/page";
import { Time } from "../ui/time";
import { Requests } from "./requests";

export function Inbox({
  cluster,
  view: { open, answered, lapsing },
}: {
  cluster: string;
  view: InboxView;
}): ReactNode {
  const parts = [
    open.length > 0 && counted(open.length, "open request"),
    answered.length > 0 && counted(answered.length, "recent answer"),
    lapsing.length > 0 &&
      `${counted(lapsing.length, "quota or reservation", "quotas or reservations")} about to lapse`,
  ].filter((part) => part !== false);
  return (
    <Page
      title="Inbox"
      lead={parts.length > 0 ? <b>{listed(parts)}.</b> : "Nothing needs your attention."}
    >
      <Requests title="Open requests" cluster={cluster} requests={open} />
      {lapsing.length > 0 && (
        <Card title="About to lapse">
          <ul className="divide-y border-t">
            {lapsing.map(({ kind, name, at, message, link }) => (
              <li key={`${kind} ${name}`} className="flex gap-2.5 px-4 py-2.5 wrap-anywhere">
                <SeverityIcon severity="warning" />
                <p className="min-w-0">
                  <Link href={link} className="link font-medium">
                    {kind === "role" ? "The quota of" : "Reservation"} {name}
                  </Link>{" "}
                  lapses <Time at={Date.parse(at)} />. Then {message}
                </p>
              </li>
            ))}
          </ul>
        </Card>
      )}
      <Requests title="Answers" cluster={cluster} requests={answered} />
      {parts.length === 0 && (
        <Card>
          <Empty title="The inbox is empty">
            Requests for quota come here, with their answers, and so do quotas and reservations that
            are about to lapse.
          </Empty>
        </Card>
      )}
    </Page>
  );
}

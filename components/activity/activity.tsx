import { ChevronRight, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { counted, formatNumber, listed } from "@/lib/model/format";
import type { ActivityRow, ActivityView } from "@/lib/views/pages/activity";
import { OpenForm } from "../forms/sheet-context";
import { Differences } from "../preview/differences";
import { changed, type ViewProps } from "../table/address";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { Card, Empty, Page } from "../ui/page";
import { Time } from "../ui/time";

function Entry({ row }: { row: ActivityRow }): ReactNode {
  const { revision, at, actor, summary, reason, tasks, differences, otherRecords, whyNoUndo } = row;
  const effects = Object.entries(tasks).flatMap(([what, count]) =>
    count > 0 ? [`${counted(count, "task")} ${what}`] : [],
  );
  const changes = <Differences differences={differences} others={otherRecords} />;
  return (
    <li aria-label={`Revision ${revision}`} className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-1">
        <div className="min-w-0 flex-1 basis-80 wrap-anywhere">
          <p className="font-medium">{summary}</p>
          <p className="text-xs text-muted">
            {actor} · <Time at={at} /> · revision {formatNumber(revision)}
            {effects.length > 0 && ` · ${listed(effects)}`}
          </p>
          {reason && <p className="mt-1">“{reason}”</p>}
        </div>
        {whyNoUndo ? (
          <p className="max-w-xs text-xs wrap-anywhere text-muted">
            Cannot be undone: {whyNoUndo}.
          </p>
        ) : (
          <OpenForm
            variant="quiet"
            aria-label={`Undo revision ${revision}`}
            opens={{ form: "undo", props: { revision, summary } }}
          >
            <Undo2 /> Undo
          </OpenForm>
        )}
      </div>
      {differences.length > 3 ? (
        <details>
          <summary className="mb-1 w-fit rounded text-accent">
            {counted(differences.length + otherRecords, "record")}
          </summary>
          {changes}
        </details>
      ) : (
        differences.length > 0 && <div>{changes}</div>
      )}
    </li>
  );
}

export function Activity({
  address,
  view: { isWhole, rows, before },
}: ViewProps<ActivityView>): ReactNode {
  const isLater = address.parameters.before !== undefined;
  const lead = (
    <>
      {isWhole ? "Every change to the cluster" : "The changes to your roles and to the nodes"}, the
      newest first: who made each, when and why.
    </>
  );
  return (
    <Page title="Activity" lead={lead}>
      <Card>
        <ol aria-label="Changes" className="divide-y">
          {rows.map((row) => (
            <Entry key={row.revision} row={row} />
          ))}
        </ol>
        {rows.length === 0 && <Empty title="No changes here" />}
        {(isLater || before !== undefined) && (
          <nav aria-label="Pages" className="flex justify-end gap-2 border-t px-4 py-2.5">
            {isLater && (
              <Link href={address.path} className={buttonClass()}>
                Newest
              </Link>
            )}
            {before !== undefined && (
              <Link href={changed(address, { before })} className={buttonClass()}>
                Older <ChevronRight />
              </Link>
            )}
          </nav>
        )}
      </Card>
    </Page>
  );
}

import type { ReactNode } from "react";
import { counted } from "@/lib/model/format";
import type { Difference } from "@/lib/views/pages/differences";
import { Change } from "./change";

/** Records that change, each with its fields before and after. */
export function Differences({
  differences,
  others,
}: {
  differences: readonly Difference[];
  others: number;
}): ReactNode {
  return (
    <>
      <dl className="grid gap-x-6 gap-y-1 empty:hidden md:grid-cols-[minmax(10rem,16rem)_1fr]">
        {differences.map(({ record, fate, fields }) => (
          <div key={record} className="contents">
            <dt className="wrap-anywhere first-letter:uppercase">
              {record} {fate !== "changed" && <span className="text-muted">{fate}</span>}
            </dt>
            <dd className="flex min-w-0 flex-wrap gap-x-5 gap-y-0.5 wrap-anywhere max-md:mb-1 max-md:pl-3">
              {fields.map(({ field, before, after }) => (
                <span key={field}>
                  <span className="text-muted">{field}:</span>{" "}
                  {fate === "changed" ? (
                    <Change before={before ?? "none"} after={after ?? "none"} />
                  ) : (
                    (after ?? before)
                  )}
                </span>
              ))}
            </dd>
          </div>
        ))}
      </dl>
      {others > 0 && <p className="mt-1 text-muted">and {counted(others, "more record")}</p>}
    </>
  );
}

/** A preview in the little room that a form has for it. */
import type { ReactNode } from "react";
import type { Effect } from "@/lib/model/audit";
import { counted, formatNumber, formatPercent } from "@/lib/model/format";
import type { Impact, Preview } from "@/lib/views/api/impact-schema";
import { Change } from "./change";
import { FindingChanges } from "./findings";
import { amountPair, headlineOf, headroomResources, pairOf } from "./words";

const WORKLOADS = 4;
const ROLES = 5;
const FINDINGS = 3;

function Workloads({ label, effects }: { label: string; effects: readonly Effect[] }): ReactNode {
  if (effects.length === 0) return null;
  const largest = effects.toSorted((one, two) => two.count - one.count).slice(0, WORKLOADS);
  const others = effects.length - largest.length;
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd>
        {largest.map(({ workload, count }) => `${workload} (${formatNumber(count)})`).join(", ")}
        {others > 0 && `, and ${counted(others, "more workload")}`}
      </dd>
    </>
  );
}

function Roles({ impact: { roles, roleCount } }: { impact: Impact }): ReactNode {
  if (roles.length === 0) return null;
  return (
    <table
      aria-label="Roles, before and after"
      className="w-full text-xs [&_td]:py-0.5 [&_td]:pl-3 [&_td]:text-right [&_td]:align-top [&_td]:whitespace-nowrap"
    >
      <thead className="text-muted">
        <tr className="[&>th]:pl-3 [&>th]:text-right [&>th]:font-medium [&>th:first-child]:pl-0 [&>th:first-child]:text-left">
          <th scope="col">Role</th>
          <th scope="col">Left</th>
          <th scope="col">Share</th>
          <th scope="col">Due with everyone busy</th>
        </tr>
      </thead>
      <tbody>
        {roles.slice(0, ROLES).map((one) => {
          const { role, before, after } = one;
          const limited = headroomResources(one);
          return (
            <tr key={role}>
              <th scope="row" className="py-0.5 text-left align-top font-normal">
                {role}
              </th>
              <td>
                {limited.length === 0 && <span className="text-muted">no limit</span>}
                {limited.map((name) => (
                  <div key={name}>
                    <Change
                      {...amountPair(name, before?.left[name], after?.left[name], "no limit")}
                    />
                  </div>
                ))}
              </td>
              <td>
                <Change {...pairOf(one, (standing) => formatPercent(standing?.share ?? 0))} />
              </td>
              <td>
                <Change {...amountPair("cpu", before?.dueBusy, after?.dueBusy, "none")} />
              </td>
            </tr>
          );
        })}
      </tbody>
      {roleCount > ROLES && (
        <caption className="caption-bottom text-left text-muted">
          and {counted(roleCount - ROLES, "more role")}
        </caption>
      )}
    </table>
  );
}

export function PreviewSummary({ preview }: { preview: Preview }): ReactNode {
  const { effects, impact } = preview;
  if (!impact) return null;
  const [stranded] = impact.stranded;
  return (
    <>
      <p aria-live="polite">
        <span className="font-medium">{headlineOf(preview)}</span> {impact.note ?? impact.caveat}
        {stranded?.reason && ` For ${stranded.workload}: ${stranded.reason}`}
      </p>
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-0.5 empty:hidden">
        <Workloads label="Start" effects={effects.started} />
        <Workloads label="Move" effects={effects.moved} />
        <Workloads label="Stop" effects={effects.stopped} />
        <Workloads label="Wait" effects={impact.stranded} />
      </dl>
      <Roles impact={impact} />
      <FindingChanges impact={impact} most={FINDINGS} />
    </>
  );
}

/** Why a task waits, or why it sits where it does. */
import type { ReactNode } from "react";
import { ofOneNode } from "@/lib/engine/explain/funnel";
import { counted, formatNumber } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import type { Explanation } from "@/lib/views/api/explanation";
import { Link } from "../ui/link";
import { SeverityIcon } from "../ui/notice";
import { Card } from "../ui/page";
import { Fixes } from "./fixes";

interface Props {
  cluster: string;
  explanation: Explanation;
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <h3 className="mb-2 text-xs font-medium text-muted">{title}</h3>
      {children}
    </div>
  );
}

function Funnel({ funnel }: Pick<Explanation, "funnel">): ReactNode {
  const all = funnel[0]?.left || 1;
  return (
    <Part title="The nodes that pass each check">
      <ol
        aria-label="Checks"
        className="grid grid-cols-[minmax(4rem,10rem)_auto_1fr] items-baseline gap-x-3 gap-y-1.5"
      >
        {funnel.map(({ label, left }) => (
          <li key={label} className="col-span-full grid grid-cols-subgrid items-baseline">
            <span aria-hidden className="h-2.5 rounded-xs bg-track">
              <span
                className="block h-full rounded-xs bg-accent"
                style={{ width: left && `max(2px, ${(100 * left) / all}%)` }}
              />
            </span>
            <span
              className={
                left === 0 ? "text-right font-semibold text-warning" : "text-right font-medium"
              }
            >
              {formatNumber(left)}
            </span>{" "}
            <span className="wrap-anywhere">{left === 1 ? ofOneNode(label) : label}</span>
          </li>
        ))}
      </ol>
    </Part>
  );
}

function Nearest({ cluster, explanation: { nearest } }: Props): ReactNode {
  if (nearest.length === 0) return null;
  return (
    <Part title="The nearest nodes">
      <ul aria-label="Nearest nodes" className="flex flex-col gap-1.5 wrap-anywhere">
        {nearest.map(({ node, message }) => (
          <li key={node}>
            <Link href={clusterPath(cluster, ["nodes", node])} className="link">
              {node}
            </Link>{" "}
            {message}
          </li>
        ))}
      </ul>
    </Part>
  );
}

function Ahead({ cluster, explanation: { ahead } }: Props): ReactNode {
  return (
    <Part title="Ahead in the fair order">
      {ahead.tasks === 0 && <p>Nothing: it is the first to be offered any room that appears.</p>}
      <ol className="flex flex-col gap-1.5 wrap-anywhere">
        {ahead.first.map(({ workload, role, count }) => (
          <li key={workload}>
            <Link href={clusterPath(cluster, ["workloads", workload])} className="link">
              {workload}
            </Link>
            <span className="text-muted">
              , {counted(count, "task")} of {role}
            </span>
          </li>
        ))}
      </ol>
      {ahead.workloads > ahead.first.length && (
        <p className="mt-1.5 text-muted">
          In all, {counted(ahead.tasks, "task")} of {counted(ahead.workloads, "workload")}.
        </p>
      )}
    </Part>
  );
}

export function WhyItWaits(props: Props): ReactNode {
  const { workload, index, message, reasons, funnel, code, unmodelled } = props.explanation;
  const plain = reasons.length === 0 || unmodelled ? [{ message, holders: [] }] : [];
  return (
    <Card title="Why it waits">
      <ul className="flex flex-col gap-2 px-4 pb-4 text-base">
        {[...plain, ...reasons].map((reason) => (
          <li key={reason.message} className="flex gap-2.5 wrap-anywhere [&>svg]:mt-1">
            <SeverityIcon severity={code ? "warning" : "info"} />
            <p className="min-w-0">
              {reason.message}
              {reason.holders.map(({ kind, name, link }) => (
                <Link key={link} href={link} className="link ml-2 text-sm">
                  See {kind} {name}
                </Link>
              ))}
            </p>
          </li>
        ))}
      </ul>
      <div className="grid gap-x-10 gap-y-5 border-t p-4 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-[1.2fr]">
        <Funnel funnel={funnel} />
        <Nearest {...props} />
        <Ahead {...props} />
      </div>
      {code && code !== "gated" && <Fixes workload={workload} index={index} />}
    </Card>
  );
}

export function WhyHere({ explanation: { index, message, funnel } }: Props): ReactNode {
  return (
    <Card title={`Why task ${index} is on its node`}>
      <div className="grid gap-x-10 gap-y-4 px-4 pb-4 lg:grid-cols-2">
        <p className="text-base wrap-anywhere">{message}</p>
        <Funnel funnel={funnel} />
      </div>
    </Card>
  );
}

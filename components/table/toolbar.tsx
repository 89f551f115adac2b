import { Download, X } from "lucide-react";
import type { ReactNode } from "react";
import { heededBy, type ListName } from "@/lib/model/lists";
import { apiPath, type Parameters } from "@/lib/model/paths";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { Empty } from "../ui/page";
import { type Address, changed } from "./address";

/** Filters that arrive by a link from elsewhere, and have no control of their own. */
const LINKED_FILTERS = {
  role: "Role",
  node: "Node",
  workload: "Workload",
  scheduler: "Scheduler",
  id: "Reservation",
  nodeType: "Node type",
  constraint: "Constraint",
  tolerations: "Tolerations",
};

interface ExportProps {
  cluster: string;
  list: ListName | "report";
  /** Only those that its route takes. */
  parameters: Parameters;
}

/** Every row that passes the filters, not only this page of them. */
export function ExportLink({ cluster, list, parameters }: ExportProps): ReactNode {
  const href = apiPath(cluster, list, { ...parameters, format: "csv" });
  return (
    <a href={href} download className={buttonClass("plain", "ml-auto")}>
      <Download /> Export CSV
    </a>
  );
}

interface ToolbarProps {
  cluster: string;
  /** The API's name for the table. */
  list: ListName;
  address: Address;
  children: ReactNode;
}

export function Toolbar({ cluster, list, address, children }: ToolbarProps): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2 px-4 py-3">
      {children}
      {Object.entries(LINKED_FILTERS).map(
        ([name, label]) =>
          address.parameters[name] && (
            <Link
              key={name}
              href={changed(address, { [name]: undefined })}
              className="inline-flex min-h-8 items-center gap-1.5 rounded-md bg-accent-soft px-2.5 wrap-anywhere text-accent"
            >
              {label}: {address.parameters[name]}
              <X className="size-3.5 shrink-0" />
              <span className="sr-only">(remove this filter)</span>
            </Link>
          ),
      )}
      <ExportLink cluster={cluster} list={list} parameters={heededBy(list, address.parameters)} />
    </div>
  );
}

export function NoMatch({ address, noun }: { address: Address; noun: string }): ReactNode {
  const clear = (
    <Link href={address.path} className={buttonClass()}>
      Clear the filters
    </Link>
  );
  return <Empty title={`No ${noun} match these filters`} actions={clear} />;
}

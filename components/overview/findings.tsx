import type { ReactNode } from "react";
import { counted } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import type { FindingItem } from "@/lib/views/api/schemas";
import type { TablePage } from "@/lib/views/select";
import type { ViewProps } from "../table/address";
import { Choice, SearchBox } from "../table/controls";
import { Pager } from "../table/pager";
import { Toolbar } from "../table/toolbar";
import { Card, Empty, Page } from "../ui/page";
import { FINDING_LABELS, FindingLine } from "./finding-list";

export function Findings({ cluster, address, view }: ViewProps<TablePage<FindingItem>>): ReactNode {
  const kinds = Object.entries(FINDING_LABELS).map(([value, label]) => ({ value, label }));
  return (
    <Page
      title="Findings"
      parent={{ href: clusterPath(cluster), label: "Overview" }}
      lead={
        <>
          <b>{counted(view.total, "finding")}</b>
          {view.total > 0 ? ", the worst first. Each leads to its cause." : "."}
        </>
      }
    >
      <Card>
        <Toolbar cluster={cluster} list="findings" address={address}>
          <SearchBox address={address} label="Search by name" />
          <Choice
            address={address}
            name="finding"
            label="Kind"
            options={[{ value: "", label: "Every kind" }, ...kinds]}
          />
        </Toolbar>
        <ul className="divide-y border-t">
          {view.items.map((finding) => (
            <FindingLine key={finding.message} finding={finding} withRemedy />
          ))}
        </ul>
        {view.total === 0 && <Empty title="No findings" />}
        <Pager address={address} table={view} />
      </Card>
    </Page>
  );
}

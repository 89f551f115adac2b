import type { ReactNode } from "react";
import { formatAmount } from "@/lib/model/format";
import {
  describeScopes,
  isRoleLimit,
  type Namespace,
  type NamespaceQuota,
  type QuotaEntry,
} from "@/lib/model/reported";
import { type Column, Table } from "../table/table";
import { Card } from "../ui/page";

interface Row extends QuotaEntry {
  readonly quota: NamespaceQuota;
}

const UNKNOWN = <span className="text-muted">unknown</span>;

function Left({ resource, hard, used }: Row): ReactNode {
  if (used === undefined) return UNKNOWN;
  if (used < hard) return formatAmount(resource, hard - used);
  return (
    <span className="text-warning">
      {used === hard ? "none" : `${formatAmount(resource, used - hard)} over`}
    </span>
  );
}

const COLUMNS: readonly Column<Row>[] = [
  { heading: "Key", kind: "name", className: "wrap-anywhere", cell: ({ key }) => key },
  {
    heading: "Quota",
    className: "wrap-anywhere",
    cell: ({ quota }) => (
      <>
        {quota.name}{" "}
        {quota.scopes.length > 0 && (
          <span className="text-muted">for {describeScopes(quota.scopes)}</span>
        )}
      </>
    ),
  },
  {
    heading: "Used",
    kind: "number",
    cell: ({ resource, used }) => (used === undefined ? UNKNOWN : formatAmount(resource, used)),
  },
  { heading: "Hard", kind: "number", cell: ({ resource, hard }) => formatAmount(resource, hard) },
  { heading: "Left", kind: "number", cell: (row) => <Left {...row} /> },
];

/** The keys that the role's own limit does not stand for, as Kubernetes counts them. */
export function ResourceQuotas({ namespace }: { namespace: Namespace }): ReactNode {
  const rows = namespace.quotas.flatMap((quota) =>
    quota.entries
      .filter((entry) => !isRoleLimit(quota, entry))
      .map((entry) => ({ ...entry, quota })),
  );
  if (rows.length === 0) return null;
  return (
    <Card
      title="Its other quota keys"
      aside={<span className="text-muted">A new pod must pass these too</span>}
    >
      <Table
        label="Other quota keys"
        columns={COLUMNS}
        items={rows}
        keyOf={({ quota, key }) => `${quota.name} ${key}`}
        empty={null}
      />
    </Card>
  );
}

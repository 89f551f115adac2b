import type { ReactNode } from "react";
import { amountOf } from "@/lib/model/amounts";
import { formatAmount, formatPart } from "@/lib/model/format";
import { clusterPath } from "@/lib/model/paths";
import { formatPorts } from "@/lib/model/ports";
import { resourceLabel } from "@/lib/model/resources";
import { OTHERS } from "@/lib/model/sight";
import type { ReservationRow } from "@/lib/views/pages/reservations";
import { Stack } from "../bars/stack";
import { OpenForm } from "../forms/sheet-context";
import { StateBadge } from "../nodes/state-badge";
import type { Address } from "../table/address";
import { type Column, Nothing, Table } from "../table/table";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { roleColour, RoleName } from "../ui/role";
import { Time } from "../ui/time";

function columnOfUse(resource: string): Column<ReservationRow> {
  return {
    heading: `${resourceLabel(resource)} in use`,
    kind: "wide",
    sort: `-idle.${resource}`,
    className: "md:min-w-32",
    cell: ({ record, role, used }) => {
      const [reserved, inUse] = [amountOf(record.resources, resource), amountOf(used, resource)];
      if (reserved === 0) return <Nothing>none</Nothing>;
      const colour = roleColour(role);
      return (
        <>
          <div aria-hidden className="relative h-3.5">
            <Stack
              scale={reserved}
              segments={[
                {
                  amount: inUse,
                  fill: "solid",
                  colour,
                  title: `${formatAmount(resource, inUse)} in use`,
                },
                {
                  amount: reserved - inUse,
                  fill: "hatched",
                  colour,
                  title: `${formatAmount(resource, reserved - inUse)} idle`,
                },
              ]}
            />
          </div>
          <div className="mt-1 text-xs">{formatPart(resource, inUse, reserved)}</div>
        </>
      );
    },
  };
}

function Aside({ children }: { children: ReactNode }): ReactNode {
  return <div className="text-xs wrap-anywhere text-muted">{children}</div>;
}

interface Props {
  cluster: string;
  address?: Address;
  resources: readonly string[];
  rows: readonly ReservationRow[];
  empty: ReactNode;
}

export function ReservationTable({ cluster, address, resources, rows, empty }: Props): ReactNode {
  const columns: Column<ReservationRow>[] = [
    {
      heading: "Reservation",
      kind: "name",
      sort: "node",
      className: "md:min-w-44",
      cell: ({ record, nodeState }) => (
        <>
          <span className="font-medium">{record.id}</span> <span className="text-muted">on</span>{" "}
          <Link
            href={clusterPath(cluster, ["nodes", record.node])}
            className="font-medium wrap-anywhere hover:text-accent"
          >
            {record.node}
          </Link>{" "}
          <StateBadge state={nodeState} /> {record.kind === "static" && <Badge>static</Badge>}
          {record.refines && <Aside>Refines what {record.refines.at(-1)?.role} has</Aside>}
          <Aside>{record.note}</Aside>
        </>
      ),
    },
    {
      heading: "Role and owner",
      sort: "role",
      className: "md:min-w-36",
      cell: ({ role, record }) => (
        <>
          <RoleName
            role={role}
            href={record.id === OTHERS ? undefined : clusterPath(cluster, ["roles", role.path])}
          />
          <Aside>{record.principal}</Aside>
        </>
      ),
    },
    ...resources.map(columnOfUse),
    {
      heading: "Ports",
      className: "md:min-w-28",
      cell: ({ record: { ports }, usedPorts }) =>
        ports.length === 0 ? (
          <span className="text-muted">none</span>
        ) : (
          <>
            {formatPorts(ports)}
            <Aside>{usedPorts.length > 0 ? `${formatPorts(usedPorts)} in use` : "idle"}</Aside>
          </>
        ),
    },
    {
      heading: "Expires",
      sort: "expiresAt",
      cell: ({ record: { expiresAt } }) =>
        expiresAt === undefined ? (
          <span className="text-muted">never</span>
        ) : (
          <Time at={expiresAt} />
        ),
    },
    {
      heading: "Actions",
      kind: "actions",
      cell: ({ record, used }) => (
        <>
          <OpenForm
            variant="quiet"
            aria-label={`Edit ${record.id}`}
            opens={{ form: "editReservation", props: { record } }}
          >
            Edit
          </OpenForm>
          <OpenForm
            variant="quiet"
            aria-label={`Release ${record.id}`}
            opens={{ form: "release", props: { record, used } }}
          >
            Release
          </OpenForm>
        </>
      ),
    },
  ];
  return (
    <Table
      label="Reservations"
      address={address}
      columns={columns}
      items={rows}
      keyOf={(row) => (row.record.id === OTHERS ? String(rows.indexOf(row)) : row.record.id)}
      empty={empty}
    />
  );
}

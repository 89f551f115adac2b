import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { isNothing } from "@/lib/model/amounts";
import { counted, describeAmounts } from "@/lib/model/format";
import type { ReservationsView } from "@/lib/views/pages/reservations";
import { Legend, NEUTRAL, Swatch } from "../bars/stack";
import { OpenForm } from "../forms/sheet-context";
import type { ViewProps } from "../table/address";
import { SearchBox } from "../table/controls";
import { Pager } from "../table/pager";
import { NoMatch, Toolbar } from "../table/toolbar";
import { Card, Empty, Page } from "../ui/page";
import { ReservationTable } from "./reservation-table";

const LEGEND = [
  { label: "in use", mark: <Swatch fill="solid" colour={NEUTRAL} /> },
  { label: "idle", mark: <Swatch fill="hatched" colour={NEUTRAL} /> },
];

function Lead({ view: { table, reserved, idle } }: { view: ReservationsView }): ReactNode {
  if (table.total === 0)
    return "A reservation sets room on one node aside for a role and the roles below it.";
  const count = <b>{counted(table.total, "reservation")}</b>;
  const verb = table.total === 1 ? "sets" : "set";
  if (isNothing(reserved))
    return (
      <>
        {count} {verb} ports aside.
      </>
    );
  return (
    <>
      {count} {verb} aside {describeAmounts(reserved)}.{" "}
      {isNothing(idle) ? (
        "All of it is in use."
      ) : (
        <>
          Of that, no task uses <b>{describeAmounts(idle)}</b>.
        </>
      )}
    </>
  );
}

export function Reservations({ cluster, address, view }: ViewProps<ReservationsView>): ReactNode {
  const filtered = Object.keys(address.parameters).length > 0;
  const add = (
    <OpenForm variant="primary" opens={{ form: "reserve", props: {} }}>
      <Plus /> New reservation
    </OpenForm>
  );
  return (
    <Page title="Reservations" lead={<Lead view={view} />} actions={add}>
      <Card>
        <Toolbar cluster={cluster} list="reservations" address={address}>
          <SearchBox address={address} label="Search reservations" />
          {view.table.total > 0 && <Legend entries={LEGEND} className="px-2" />}
        </Toolbar>
        <ReservationTable
          cluster={cluster}
          address={address}
          resources={view.resources}
          rows={view.table.items}
          empty={
            filtered ? (
              <NoMatch address={address} noun="reservations" />
            ) : (
              <Empty title="Nothing is reserved">All free room is open to every role.</Empty>
            )
          }
        />
        <Pager address={address} table={view.table} />
      </Card>
    </Page>
  );
}

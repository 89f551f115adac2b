import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import { NODE_STATES } from "@/lib/model/records";
import { clusterPath } from "@/lib/model/paths";
import { resourceLabel, resourceNoun } from "@/lib/model/resources";
import type { NodeRow, NodesView } from "@/lib/views/pages/nodes";
import { LIMIT_MARK, PAINTS, reachOf, roleLegend } from "../bars/load-bar";
import { Legend, Swatch } from "../bars/stack";
import { OpenForm } from "../forms/sheet-context";

import { changed, type ViewProps } from "../table/address";
import { Choice, SearchBox } from "../table/controls";
import { Pager } from "../table/pager";
import { type Column, Nothing, SortLink, Table } from "../table/table";
import { NoMatch, Toolbar } from "../table/toolbar";
import { Link } from "../ui/link";
import { Card, Page } from "../ui/page";
import { HeatMap } from "./heat-map";
import { LoadCell } from "./load-cell";
import { NoNodes } from "./no-nodes";
import { NodeSelection, SelectNodes } from "./selection";
import { StateBadge } from "./state-badge";

type Props = ViewProps<NodesView>;

const MARKS = [
  { label: "idle reserved", mark: <Swatch {...PAINTS.idleReserved} /> },
  { label: "free", mark: <Swatch {...PAINTS.free} /> },
  { label: "out of service", mark: <Swatch {...PAINTS.offline} /> },
  { label: "limits", mark: LIMIT_MARK },
  { label: "capacity", mark: <span className="h-3.5 w-px bg-ink" /> },
];

const TROUBLES = [
  { value: "", label: "Any load" },
  { value: "requests-over-capacity", label: "Overfull" },
  { value: "limits-over-capacity", label: "Overcommitted" },
  { value: "uncapped-beside-governed", label: "Uncapped beside governed" },
];

function Lead({ address, view: { counts } }: Props): ReactNode {
  const { nodes, inactive, overfull, overcommitted } = counts;
  const those = (count: number, finding: string, sort: string): ReactNode => (
    <>
      <Link href={changed({ ...address, parameters: {} }, { finding, sort })} className="link">
        <b>{counted(count, "node")}</b>
      </Link>{" "}
      {count === 1 ? "has" : "have"}
    </>
  );
  return (
    <>
      <b>{formatNumber(nodes - inactive)}</b> of {counted(nodes, "node")}{" "}
      {nodes - inactive === 1 ? "is" : "are"} active.{" "}
      {overfull > 0 && (
        <>{those(overfull, "requests-over-capacity", "-requested")} requests over capacity. </>
      )}
      {overcommitted > 0 && (
        <>{those(overcommitted, "limits-over-capacity", "-limits")} limits over capacity.</>
      )}
      {overfull + overcommitted === 0 && "None has requests or limits over its capacity."}
    </>
  );
}

function columnsOf({ cluster, address, view: { resources, table } }: Props): Column<NodeRow>[] {
  const reach = reachOf(table.items.flatMap(({ loads }) => loads));
  return [
    {
      heading: "Node",
      kind: "name",
      sort: "name",
      className: "md:min-w-48",
      header: (
        <span className="flex items-center gap-3">
          <SelectNodes
            names={table.items.map(({ name }) => name)}
            label="Select the nodes on this page"
          />
          <SortLink address={address} sort="name">
            Node
          </SortLink>
        </span>
      ),
      cell: ({ name, state, faultDomain }) => (
        <div className="flex items-center gap-3">
          <SelectNodes names={[name]} label={`Select ${name}`} />
          <div className="min-w-0 wrap-anywhere">
            <Link
              href={clusterPath(cluster, ["nodes", name])}
              className="font-medium hover:text-accent"
            >
              {name}
            </Link>
            <div className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
              {faultDomain}
              <StateBadge state={state} />
            </div>
          </div>
        </div>
      ),
    },
    {
      heading: "Tasks",
      kind: "number",
      sort: "-tasks",
      className: "md:w-0 md:pr-6!",
      cell: ({ tasks }) => formatNumber(tasks),
    },
    ...resources.map((resource, at): Column<NodeRow> => ({
      heading: resourceLabel(resource),
      kind: "wide",
      sort: `-requested.${resource}`,
      className: "md:w-1/4 md:min-w-36 md:not-last:pr-5!",
      header: (
        <span className="flex justify-between gap-x-3 md:flex-wrap md:*:py-0.5">
          <SortLink address={address} sort={`-requested.${resource}`}>
            {resourceLabel(resource)} requests
          </SortLink>
          <SortLink
            address={address}
            sort={`-limits.${resource}`}
            label={`${resourceLabel(resource)} limits`}
          >
            limits
          </SortLink>
        </span>
      ),
      cell: ({ loads }) => {
        const load = loads[at];
        if (!load || load.capacity + load.requested + load.limits + load.idleReserved === 0) {
          return <Nothing>none</Nothing>;
        }
        return <LoadCell load={load} reach={reach} />;
      },
    })),
  ];
}

function heatChoices(resources: readonly string[]): { value: string; label: string }[] {
  return [
    { value: "", label: "Requests, fullest resource" },
    { value: "limits", label: "Limits, fullest resource" },
    ...resources.flatMap((resource) => [
      { value: `requested.${resource}`, label: `Requests of ${resourceNoun(resource)}` },
      { value: `limits.${resource}`, label: `Limits of ${resourceNoun(resource)}` },
    ]),
  ];
}

export function Nodes(props: Props): ReactNode {
  const { cluster, address, view } = props;
  const { table, heat } = view;
  if (view.counts.nodes === 0) {
    return (
      <Page title="Nodes" lead="Each node's requests against its limits will show here.">
        <Card>
          <NoNodes cluster={cluster} />
        </Card>
      </Page>
    );
  }
  const states = NODE_STATES.map((value) => ({ value, label: `State: ${value}` }));
  const add = (
    <OpenForm variant="primary" opens={{ form: "node", props: {} }}>
      <Plus /> Add node
    </OpenForm>
  );
  return (
    <Page title="Nodes" lead={<Lead {...props} />} actions={add}>
      <Card
        title="Percent of capacity, node by node"
        aside={
          <Choice
            address={address}
            name="show"
            label="What the heat map shows"
            options={heatChoices(view.resources)}
          />
        }
      >
        <HeatMap cluster={cluster} groups={heat} />
      </Card>
      <NodeSelection listed={heat}>
        <Card>
          <Toolbar cluster={cluster} list="nodes" address={address}>
            <SearchBox address={address} label="Search names and labels" />
            <Choice
              address={address}
              name="state"
              label="State"
              options={[{ value: "", label: "Any state" }, ...states]}
            />
            <Choice address={address} name="finding" label="Load" options={TROUBLES} />
            <Choice
              address={address}
              name="group"
              label="Group by"
              options={[{ value: "", label: "No groups" }, ...view.groupings]}
            />
          </Toolbar>
          {table.total > 0 && (
            <div className="flex flex-wrap justify-between gap-x-8 gap-y-1 px-4 pb-3">
              <Legend entries={roleLegend(table.items.flatMap(({ loads }) => loads))} />
              <Legend entries={MARKS} />
            </div>
          )}
          <Table
            label="Nodes"
            address={address}
            columns={columnsOf(props)}
            items={table.items}
            keyOf={({ name }) => name}
            groupOf={({ group }) => (group === "" ? "None" : group)}
            empty={<NoMatch address={address} noun="nodes" />}
          />
          <Pager address={address} table={table} />
        </Card>
      </NodeSelection>
    </Page>
  );
}

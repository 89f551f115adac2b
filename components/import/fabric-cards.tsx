/** What was understood of a Service Fabric application or cluster file. */
import type { ReactNode } from "react";
import { fromPublic } from "@/lib/model/amounts";
import type {
  ApplicationReading,
  ClusterReading,
  Governance,
  PackageReading,
  ServiceReading,
} from "@/lib/model/fabric-readings";
import { counted, describeAmount, formatAmount, formatNumber, listed } from "@/lib/model/format";
import { resourceNoun } from "@/lib/model/resources";
import { type Column, Table } from "../table/table";
import { Card } from "../ui/page";
import { Changes } from "./understood";

const NONE = <span className="text-muted">none</span>;

function WithNote({ note, children }: { note: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="wrap-anywhere">
      {children}
      {note && <div className="text-xs font-normal text-muted">{note}</div>}
    </div>
  );
}

function Mode({
  resource,
  governance: { mode, request, limit },
}: {
  resource: string;
  governance: Governance;
}): ReactNode {
  const text = (amount: number): string => formatAmount(resource, fromPublic(resource, amount));
  if (limit === undefined) return <WithNote note={mode}>no request or limit</WithNote>;
  const figures =
    mode === "LimitsOnly"
      ? `up to ${text(limit)}`
      : limit > request
        ? `${text(request)}, up to ${text(limit)}`
        : text(request);
  return <WithNote note={mode}>{figures}</WithNote>;
}

const PACKAGES: readonly Column<PackageReading>[] = [
  {
    heading: "Package",
    kind: "name",
    cell: ({ name, hasManifest }) => (
      <WithNote note={!hasManifest && "no service manifest"}>{name}</WithNote>
    ),
  },
  { heading: "CPU", cell: ({ cpu }) => <Mode resource="cpu" governance={cpu} /> },
  { heading: "Memory", cell: ({ memory }) => <Mode resource="memory" governance={memory} /> },
  {
    heading: "Code packages",
    className: "wrap-anywhere",
    cell: ({ codePackages }) =>
      listed(
        codePackages.map(({ name, host }) => (host === "container" ? `${name} (container)` : name)),
      ) || NONE,
  },
];

function replicasOf({ kind, replicas, partitions }: ServiceReading): string {
  const each =
    replicas < 0
      ? "one on every node"
      : counted(replicas, kind === "stateful" ? "replica" : "instance");
  return partitions === 1 ? each : `${counted(partitions, "partition")} × ${each}`;
}

function loadsOf({ loadMetrics }: ServiceReading): string {
  return listed(
    loadMetrics.map(({ name, load, primaryLoad = load }) => {
      const primary = primaryLoad === load ? "" : ` (primary ${formatNumber(primaryLoad)})`;
      return `${name} ${formatNumber(load)}${primary}`;
    }),
  );
}

const SERVICES: readonly Column<ServiceReading>[] = [
  {
    heading: "Service",
    kind: "name",
    cell: ({ name, kind }) => <WithNote note={kind}>{name}</WithNote>,
  },
  { heading: "Runs", cell: replicasOf },
  {
    heading: "In the package",
    cell: (service) => (
      <WithNote
        note={
          service.activation === "SharedProcess"
            ? "charged once on a node"
            : "charged for each replica"
        }
      >
        {service.package ?? "not known"}
      </WithNote>
    ),
  },
  {
    heading: "Constraint",
    className: "wrap-anywhere",
    cell: ({ constraint }) => constraint ?? NONE,
  },
  {
    heading: "Load metrics",
    className: "wrap-anywhere",
    cell: (service) => loadsOf(service) || NONE,
  },
];

const byName = ({ name }: { name: string }): string => name;

export function ApplicationCard({
  reading,
  removes,
}: {
  reading: ApplicationReading;
  removes: boolean;
}): ReactNode {
  const { name, type, version, packages, services, workloads } = reading;
  return (
    <Card
      title={`Application ${name}`}
      aside={
        <span className="wrap-anywhere text-muted">
          {type} {version}
        </span>
      }
    >
      <Changes tallies={workloads} noun="workload" removes={removes} />
      <div className="flex flex-col gap-4">
        {services.length > 0 && (
          <Table label="Services" columns={SERVICES} items={services} keyOf={byName} empty={null} />
        )}
        <Table label="Packages" columns={PACKAGES} items={packages} keyOf={byName} empty={null} />
      </div>
    </Card>
  );
}

function amountsText(amounts: Readonly<Record<string, number>>): string {
  return listed(
    Object.entries(amounts).map(([name, amount]) => describeAmount(name, fromPublic(name, amount))),
  );
}

const NODE_TYPES: readonly Column<ClusterReading["nodeTypes"][number]>[] = [
  { heading: "Node type", kind: "name", className: "wrap-anywhere", cell: byName },
  { heading: "Nodes", kind: "number", cell: ({ nodes }) => formatNumber(nodes) },
  { heading: "Capacity in the file", cell: ({ capacity }) => amountsText(capacity) || NONE },
  {
    heading: "Machine",
    cell: ({ machine, unlimited }) => (
      <WithNote note={unlimited.length > 0 && `unlimited ${listed(unlimited.map(resourceNoun))}`}>
        {amountsText(machine) || "not given"}
      </WithNote>
    ),
  },
  {
    heading: "Properties",
    className: "wrap-anywhere",
    cell: ({ labels }) =>
      Object.entries(labels)
        .map(([key, value]) => `${key}=${value}`)
        .join(", ") || NONE,
  },
];

const SETTINGS: readonly Column<ClusterReading["settings"][number]>[] = [
  { heading: "Setting", kind: "name", className: "wrap-anywhere", cell: byName },
  { heading: "Value", cell: ({ value }) => value },
  { heading: "Section", className: "text-muted wrap-anywhere", cell: ({ section }) => section },
];

export function ClusterCard({
  reading,
  removes,
}: {
  reading: ClusterReading;
  removes: boolean;
}): ReactNode {
  const { file, nodeTypes, settings, nodes } = reading;
  return (
    <Card
      title={file}
      aside={<span className="text-muted">{counted(nodeTypes.length, "node type")}</span>}
    >
      <Changes tallies={nodes} noun="node" removes={removes} />
      <div className="flex flex-col gap-4">
        <Table
          label="Node types"
          columns={NODE_TYPES}
          items={nodeTypes}
          keyOf={byName}
          empty={null}
        />
        {settings.length > 0 && (
          <Table
            label="Settings"
            columns={SETTINGS}
            items={settings}
            keyOf={({ section, name }) => `${section} ${name}`}
            empty={null}
          />
        )}
      </div>
    </Card>
  );
}

"use client";

import type { ReactNode } from "react";
import { displayUnit, formatFigure } from "@/lib/model/format";
import { parentOf } from "@/lib/model/role-path";
import { covers } from "@/lib/model/sight";
import { TreeName } from "../roles/tree-name";
import { useCaller } from "../shell/caller-context";
import { type Address, changed } from "../table/address";
import { type Column, Table } from "../table/table";
import { NoMatch } from "../table/toolbar";
import { type Drafts, MEASURES, readWeight, type Share } from "./allot";
import { boundBy } from "./words";

export interface ShareLine {
  readonly share: Share;
  /** The same role under the saved weights. */
  readonly saved: Share;
  readonly level: number;
}

interface Props {
  address: Address;
  resource: string;
  lines: readonly ShareLine[];
  drafts: Drafts;
  onDraft: (role: string, text: string) => void;
}

export function SharesTable({ address, resource, lines, drafts, onDraft }: Props): ReactNode {
  const { sight } = useCaller().access;
  const figure = (amount: number): string =>
    amount === Infinity ? "unlimited" : formatFigure(resource, amount);
  const columns: Column<ShareLine>[] = [
    {
      heading: "Role",
      kind: "name",
      sort: "role",
      className: "md:min-w-48",
      cell: ({ share: { row }, level }) => (
        <TreeName
          role={row.role}
          level={level}
          href={
            row.hasChildren ? changed(address, { role: row.role.path, q: undefined }) : undefined
          }
        >
          {row.own && "its own work"}
        </TreeName>
      ),
    },
    {
      heading: "Weight",
      kind: "number",
      sort: "-weight",
      className: "md:py-0!",
      cell: ({ share: { row } }) => {
        const text = drafts.get(row.role.path) ?? String(row.claims.busy.weight);
        // A weight can be tried only among siblings that are all in sight.
        if (!covers(sight, row.role.path)) return null;
        return row.own || !covers(sight, parentOf(row.role.path)) ? (
          <span className="px-2.5">{text}</span>
        ) : (
          <input
            aria-label={`Weight of ${row.role.path}`}
            aria-invalid={readWeight(text) === undefined}
            inputMode="decimal"
            className="control h-7 w-16 text-right"
            value={text}
            onChange={({ target }) => onDraft(row.role.path, target.value)}
          />
        );
      },
    },
    ...MEASURES.map(({ key, label }): Column<ShareLine> => ({
      heading: label,
      kind: "number",
      sort: `-${key}`,
      className: "md:w-48",
      cell: ({ share, saved }) => (
        <>
          {share[key] !== saved[key] && <span className="text-muted">{figure(saved[key])} → </span>}
          <span className={share[key] === saved[key] ? undefined : "font-medium text-accent"}>
            {figure(share[key])}
          </span>{" "}
          <span className="text-muted">
            {share[key] < Infinity && displayUnit(resource, share[key]).name}
          </span>
        </>
      ),
    })),
    {
      heading: "Today",
      className: "md:pl-8!",
      cell: ({ share }) => <span className="text-muted">{boundBy(resource, share, sight)}</span>,
    },
  ];
  return (
    <Table
      label="Shares"
      address={address}
      columns={columns}
      items={lines}
      keyOf={({ share }) => share.label}
      empty={<NoMatch address={address} noun="roles" />}
    />
  );
}

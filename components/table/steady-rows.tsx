"use client";

import { Fragment, type ReactNode, useState } from "react";

export interface Row {
  readonly key: string;
  /** A heading goes above each row whose group is not that of the row before. */
  readonly group: string | undefined;
  readonly cells: ReactNode;
}

/** Keeps rows in their order and groups while the pointer is over them. Their figures still update. */
export function SteadyRows({
  rows,
  columns,
}: {
  rows: readonly Row[];
  columns: number;
}): ReactNode {
  const [held, setHeld] = useState<ReadonlyMap<string, { place: number; group: Row["group"] }>>();
  const shown = rows
    .map((row) => ({ ...row, place: held?.size ?? 0, ...held?.get(row.key) }))
    .sort((one, two) => one.place - two.place);
  return (
    <tbody
      onPointerEnter={() =>
        setHeld(new Map(rows.map(({ key, group }, place) => [key, { place, group }])))
      }
      onPointerLeave={() => setHeld(undefined)}
    >
      {shown.map(({ key, group, cells }, at) => (
        <Fragment key={key}>
          {group !== shown[at - 1]?.group && (
            <tr className="bg-sunken">
              <td colSpan={columns} className="py-1.5! text-xs font-medium">
                {group}
              </td>
            </tr>
          )}
          <tr>{cells}</tr>
        </Fragment>
      ))}
    </tbody>
  );
}

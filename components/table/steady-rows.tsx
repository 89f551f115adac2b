"use client";

import { type ReactElement, type ReactNode, useState } from "react";

export interface Row {
  readonly key: string;
  readonly element: ReactElement;
}

/** Keeps rows in their order while the pointer is over them. Their figures still update. */
export function SteadyRows({ rows }: { rows: readonly Row[] }): ReactNode {
  const [heldOrder, setHeldOrder] = useState<ReadonlyMap<string, number>>();
  const placeOf = ({ key }: Row): number => heldOrder?.get(key) ?? heldOrder?.size ?? 0;
  return (
    <tbody
      onPointerEnter={() => setHeldOrder(new Map(rows.map(({ key }, at) => [key, at])))}
      onPointerLeave={() => setHeldOrder(undefined)}
    >
      {rows.toSorted((one, two) => placeOf(one) - placeOf(two)).map(({ element }) => element)}
    </tbody>
  );
}

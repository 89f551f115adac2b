import { type RefObject, useRef, useState } from "react";

interface Rows<Item> {
  /** A row has no `item` if it was added in this form, and its first field then takes the focus. */
  readonly rows: readonly { key: number; item?: Item }[];
  readonly add: () => void;
  readonly remove: (at: number) => void;
  /** For the button that adds, which takes the focus from a row that is removed. */
  readonly adder: RefObject<HTMLButtonElement | null>;
}

/** A list of groups of fields, each of which keeps what was typed while others come and go. */
export function useRows<Item>(initial: readonly Item[]): Rows<Item> {
  const [rows, setRows] = useState<Rows<Item>["rows"]>(initial.map((item, key) => ({ key, item })));
  const adder = useRef<HTMLButtonElement>(null);
  return {
    rows,
    adder,
    add: () => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1 }]),
    remove: (at) => {
      setRows(rows.toSpliced(at, 1));
      adder.current?.focus();
    },
  };
}

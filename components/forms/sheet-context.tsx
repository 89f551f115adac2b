"use client";

import { createContext, type ReactNode, use } from "react";
import { Button, type ButtonProps } from "../ui/button";
import type { FormRequest } from "./sheet-host";

export interface Sheets {
  readonly open: (request: FormRequest, opener: HTMLElement | null) => void;
  readonly close: () => void;
  readonly returnFocus: () => void;
  /** Says, briefly and to screen readers too, that something was done. */
  readonly announce: (message: string) => void;
}

export const SheetContext = createContext<Sheets | undefined>(undefined);

export function useSheets(): Sheets {
  const sheets = use(SheetContext);
  if (!sheets) throw new Error("This component belongs inside a SheetHost");
  return sheets;
}

export function useOpenForm(): Sheets["open"] {
  return useSheets().open;
}

/** A button that opens a form. */
export function OpenForm({ opens, ...button }: ButtonProps & { opens: FormRequest }): ReactNode {
  const open = useOpenForm();
  return (
    <Button
      aria-haspopup="dialog"
      {...button}
      onClick={({ currentTarget }) => open(opens, currentTarget)}
    />
  );
}

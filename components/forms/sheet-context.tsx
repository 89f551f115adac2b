"use client";

import { createContext, type ReactNode, use } from "react";
import type { DraftRecord } from "@/lib/model/drafts";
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

/** The draft that the open form adds to, if it was opened from one. */
export const DraftContext = createContext<DraftRecord | undefined>(undefined);

export function useDraft(): DraftRecord | undefined {
  return use(DraftContext);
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

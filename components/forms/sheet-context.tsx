"use client";

import { createContext, type ReactNode, use } from "react";
import type { DraftRecord } from "@/lib/model/drafts";
import { useCaller } from "../shell/caller-context";
import { Button, type ButtonProps } from "../ui/button";
import { isOffered } from "./offers";
import type { FormRequest } from "./catalogue";

export interface Sheets {
  readonly open: (request: FormRequest, opener: HTMLElement | null) => void;
  readonly close: () => void;
  readonly returnFocus: () => void;
  /** Says, briefly and to screen readers too, that something was done. */
  readonly announce: (message: string) => void;
  /** The same for something that failed, outside a form. */
  readonly announceFailure: (error: Error) => void;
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

/** A button that opens a form, or `otherwise` for someone who could not save it. */
export function OpenForm({
  opens,
  otherwise = null,
  ...button
}: ButtonProps & { opens: FormRequest; otherwise?: ReactNode }): ReactNode {
  const { open } = useSheets();
  if (!isOffered(useCaller().access, opens)) return otherwise;
  return (
    <Button
      aria-haspopup="dialog"
      {...button}
      onClick={({ currentTarget }) => open(opens, currentTarget)}
    />
  );
}

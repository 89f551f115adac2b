"use client";

import { type ComponentType, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { type FormRequest, FORMS } from "./catalogue";
import { DraftContext, SheetContext, type Sheets } from "./sheet-context";
import { type Announcement, Toast } from "./toast";
import { focusPage, useKeptFocus } from "./use-kept-focus";

const ANNOUNCEMENT_MS = 6_000;

/** Holds the open form above the page, where no live update can unmount it or wipe its fields. */
export function SheetHost({ children }: { children: ReactNode }): ReactNode {
  const [request, setRequest] = useState<FormRequest>();
  const [announcement, setAnnouncement] = useState<Announcement>();
  const opener = useRef<HTMLElement>(null);
  const sheets = useMemo(
    (): Sheets => ({
      open: (wanted, from) => {
        opener.current = from ?? opener.current;
        setAnnouncement(undefined);
        setRequest(wanted);
      },
      close: () => setRequest(undefined),
      returnFocus: () => (opener.current?.isConnected ? opener.current.focus() : focusPage()),
      announce: (message) => setAnnouncement({ message }),
      announceFailure: ({ message }) => setAnnouncement({ message, isFailure: true }),
    }),
    [],
  );
  useEffect(() => {
    const timer = setTimeout(() => setAnnouncement(undefined), ANNOUNCEMENT_MS);
    return () => clearTimeout(timer);
  }, [announcement]);
  useKeptFocus();

  const OpenedForm = request && (FORMS[request.form] as ComponentType<object>);
  return (
    <SheetContext value={sheets}>
      {children}
      <DraftContext value={request?.draft}>
        {OpenedForm && <OpenedForm {...(request.props as object)} />}
      </DraftContext>
      <Toast announcement={announcement} />
    </SheetContext>
  );
}

"use client";

import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { useSheets } from "./sheet-context";
import { FOCUSABLE_FIELD } from "./values";

export function Sheet({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const { close, returnFocus } = useSheets();
  const content = useRef<HTMLDivElement>(null);
  return (
    <Dialog.Root open onOpenChange={close}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-30 bg-scrim" />
        <Dialog.Content
          ref={content}
          aria-describedby={undefined}
          className="fixed inset-y-0 right-0 z-40 flex w-full max-w-lg animate-slide-in flex-col border-l bg-surface shadow-2xl outline-none"
          // A stray click must not throw away what was typed.
          onInteractOutside={(event) => event.preventDefault()}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            (
              content.current?.querySelector<HTMLElement>(FOCUSABLE_FIELD) ?? content.current
            )?.focus();
          }}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            returnFocus();
          }}
        >
          <div className="flex items-start justify-between gap-4 border-b px-5 py-3.5">
            <Dialog.Title className="pt-1 text-base font-semibold wrap-anywhere">
              {title}
            </Dialog.Title>
            <Dialog.Close
              aria-label="Close"
              className="grid size-8 shrink-0 place-items-center rounded-md text-muted hover:bg-sunken"
            >
              <X className="size-4" />
            </Dialog.Close>
          </div>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

"use client";

/** The side bar's search button, its shortcuts, and what happens to the entry that is chosen. */
import { Search as SearchIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { Dialog } from "radix-ui";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState, useTransition } from "react";
import { apiPath } from "@/lib/model/paths";
import { setPlaying } from "../demo/controls";
import { useTour } from "../demo/use-tour";
import { useSheets } from "../forms/sheet-context";
import { focusPage } from "../forms/use-kept-focus";
import { useCluster } from "../shell/cluster-context";
import { enterLeadView, leaveLeadView } from "../shell/lead-view";
import { toggleTheme } from "../shell/theme-toggle";
import { LoadingBar } from "../ui/loading-bar";
import type { Control, Target } from "./entries";
import { Finder } from "./finder";

const TAKES_TEXT = "input:not([type=checkbox], [type=radio]), textarea, select";

function isShortcut({ key, ctrlKey, metaKey, altKey, shiftKey, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) return /^k$/i.test(key) && !altKey && !shiftKey;
  return key === "/" && !(target instanceof Element && target.matches(TAKES_TEXT));
}

export function Search(): ReactNode {
  const [{ id }, sheets, tour, router] = [useCluster(), useSheets(), useTour(), useRouter()];
  const [isOpen, setOpen] = useState(false);
  const [isLoading, startLoading] = useTransition();
  const opener = useRef<HTMLElement>(null);
  const chosen = useRef<Target>(undefined);

  const open = (): void => {
    opener.current = document.activeElement as HTMLElement | null;
    setOpen(true);
  };
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!isShortcut(event)) return;
    // Choosing another form over an open one would throw away what was typed there.
    if (!isOpen && document.querySelector("[role=dialog], [role=menu]")) return;
    event.preventDefault();
    if (isOpen) setOpen(false);
    else open();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  const controls: Record<Control, () => void | Promise<void>> = {
    theme: toggleTheme,
    export: () => location.assign(apiPath(id, "export")),
    tour: () => tour.goTo(0),
    play: () => setPlaying(id, true),
    pause: () => setPlaying(id, false),
    leaveView: leaveLeadView,
  };
  const follow = async (target: Target): Promise<void> => {
    if ("opens" in target) return sheets.open(target.opens, opener.current);
    if ("control" in target) return controls[target.control]();
    if ("leadOf" in target) return enterLeadView({ cluster: id, role: target.leadOf });
    focusPage();
    startLoading(() => router.push(target.href));
  };

  return (
    <Dialog.Root open={isOpen} onOpenChange={(wanted) => (wanted ? open() : setOpen(false))}>
      <Dialog.Trigger
        aria-keyshortcuts="Control+K Meta+K /"
        className="flex h-10 shrink-0 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted hover:bg-sunken hover:text-ink max-lg:border max-lg:bg-surface lg:h-8"
      >
        <SearchIcon className="size-4 shrink-0" />
        Search
        <kbd
          aria-hidden
          className="ml-auto rounded border px-1.5 font-sans text-xs font-normal max-lg:hidden"
        >
          /
        </kbd>
        {isLoading && <LoadingBar />}
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-30 bg-scrim" />
        <Dialog.Content
          aria-describedby={undefined}
          className="fixed inset-x-3 top-3 z-40 mx-auto flex max-h-[min(30rem,80dvh)] max-w-2xl flex-col rounded-xl border bg-surface shadow-2xl outline-none sm:top-[14vh]"
          // Only now is the page's focus free again, for a form to take and to give back.
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            opener.current?.focus({ preventScroll: true });
            const target = chosen.current;
            chosen.current = undefined;
            if (target) follow(target).catch(sheets.announceFailure);
          }}
        >
          <Dialog.Title className="sr-only">Search</Dialog.Title>
          <Finder
            onChoose={({ target }) => {
              chosen.current = target;
              setOpen(false);
            }}
          />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

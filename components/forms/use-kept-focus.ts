/** Keeps the keyboard's place in the page, where a browser would drop it. */
import { usePathname } from "next/navigation";
import { useEffect } from "react";

/** Outside React, as going to another cluster mounts the whole frame again. */
let shownPath: string | undefined;

export function focusPage(): void {
  document.querySelector("main")?.focus({ preventScroll: true });
}

/** When what has the focus leaves the page, as a removed row does, its card takes it, or the page. */
function catchDroppedFocus(): () => void {
  let held: { element: Element; card: HTMLElement | null } | undefined;
  const remember = ({ target }: FocusEvent): void => {
    const element = target as Element;
    held = element.closest("main") ? { element, card: element.closest("section") } : undefined;
  };
  const observer = new MutationObserver(() => {
    if (!held || held.element.isConnected || document.activeElement !== document.body) return;
    const { card } = held;
    if (!card?.isConnected) return focusPage();
    card.tabIndex = -1;
    card.focus({ preventScroll: true });
  });
  document.addEventListener("focusin", remember);
  observer.observe(document.body, { childList: true, subtree: true });
  return () => {
    document.removeEventListener("focusin", remember);
    observer.disconnect();
  };
}

export function useKeptFocus(): void {
  useEffect(catchDroppedFocus, []);
  const path = usePathname();
  useEffect(() => {
    const hasMoved = shownPath !== undefined && shownPath !== path;
    shownPath = path;
    // What lasts from page to page within it, such as the tour, keeps the focus.
    if (hasMoved && !document.activeElement?.closest("main, [role=dialog]")) focusPage();
  }, [path]);
}

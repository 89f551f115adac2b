"use client";

import clsx from "clsx";
import { CornerDownLeft, Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import { counted, formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { useAnswer } from "../forms/use-answer";
import { useCaller } from "../shell/caller-context";
import { useCluster } from "../shell/cluster-context";
import { entriesFor, type Entry } from "./entries";
import { find, nothingFound } from "./find";

const TYPING_PAUSE_MS = 40;

function Option({
  entry: { Icon, label, detail, kind },
  isActive,
  ...handlers
}: {
  entry: Entry;
  isActive: boolean;
  id: string;
  onClick: () => void;
  onPointerMove: () => void;
}): ReactNode {
  return (
    <li
      role="option"
      aria-selected={isActive}
      className={clsx(
        "flex h-9 cursor-pointer scroll-my-1.5 items-center gap-2.5 rounded-md px-2.5",
        isActive && "bg-accent-soft",
      )}
      {...handlers}
    >
      <Icon className={clsx("size-4 shrink-0", isActive ? "text-accent" : "text-muted")} />
      <span className="truncate font-medium">{label}</span>
      <span className="min-w-0 flex-1 truncate text-xs text-muted">{detail}</span>
      <span className="text-xs text-muted">{kind}</span>
      <CornerDownLeft
        className={clsx("size-3.5 shrink-0 text-accent max-sm:hidden", !isActive && "invisible")}
      />
    </li>
  );
}

/** A combobox: the focus stays in the field, and the arrows move through the list. */
export function Finder({ onChoose }: { onChoose: (entry: Entry) => void }): ReactNode {
  const scene = { cluster: useCluster(), ...useCaller() };
  const listId = useId();
  const [typed, setTyped] = useState("");
  const text = typed.trim();
  const { reply, error, isAsking } = useAnswer(
    text || undefined,
    (signal) => find(scene.cluster.id, text, signal),
    TYPING_PAUSE_MS,
  );
  const found = (text !== "" && reply) || nothingFound(text);
  const entries = entriesFor(scene, found);
  const [moved, setMoved] = useState<{ text: string; to: number }>();
  const active = moved?.text === found.text ? Math.min(moved.to, entries.length - 1) : 0;
  const activeId = entries[active] && `${listId}-${active}`;
  useEffect(() => {
    document.getElementById(activeId ?? "")?.scrollIntoView({ block: "nearest" });
  }, [activeId, found.text]);

  const isBehind = text !== "" && isAsking;
  /** Someone who types faster than the list follows means the best match of all that they typed. */
  const choose = async (field: HTMLElement): Promise<void> => {
    const [entry] =
      isBehind && active === 0
        ? entriesFor(scene, await find(scene.cluster.id, text).catch(() => nothingFound(text)))
        : entries.slice(active);
    if (entry && field.isConnected) onChoose(entry);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (!step) void choose(event.currentTarget);
    else if (activeId)
      setMoved({ text: found.text, to: (active + step + entries.length) % entries.length });
  };

  const more = found.total - found.hits.length;
  return (
    <>
      <div className="flex shrink-0 items-center gap-2.5 border-b pr-2.5 pl-4">
        <Search className="size-4 shrink-0 text-muted" />
        <input
          role="combobox"
          aria-label="Search"
          aria-autocomplete="list"
          aria-expanded={entries.length > 0}
          aria-controls={listId}
          aria-activedescendant={activeId}
          placeholder="Node, role, workload or action"
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          maxLength={LIMITS.textLength}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={onKeyDown}
          className="h-12 min-w-0 flex-1 bg-transparent text-base outline-none placeholder:text-muted"
        />
        <Dialog.Close
          aria-label="Close"
          className="h-7 rounded-md px-2 text-xs text-muted hover:bg-sunken"
        >
          <span className="max-sm:hidden">Esc</span>
          <span className="sm:hidden">Close</span>
        </Dialog.Close>
      </div>
      <ul
        id={listId}
        role="listbox"
        aria-label="Results"
        aria-busy={isBehind}
        hidden={entries.length === 0}
        tabIndex={-1}
        onMouseDown={(event) => event.preventDefault()}
        className="overflow-y-auto p-1.5"
      >
        {entries.map((entry, at) => (
          <Option
            key={at}
            id={`${listId}-${at}`}
            entry={entry}
            isActive={at === active}
            onClick={() => onChoose(entry)}
            onPointerMove={() => setMoved({ text: found.text, to: at })}
          />
        ))}
      </ul>
      {entries.length === 0 && (
        <p className="px-4 py-8 text-center wrap-anywhere text-muted">
          {reply
            ? `Nothing matches “${found.text}”.`
            : error
              ? "No page or action matches."
              : "Searching…"}
        </p>
      )}
      <p className="flex shrink-0 flex-wrap justify-between gap-x-4 border-t px-4 py-2 text-xs text-muted">
        <span role="status" className={clsx(error && text && "text-danger")}>
          {error && text
            ? `Names were not searched. ${error.code === "unreachable" ? "The server did not answer." : error.message}`
            : more > 0
              ? `${formatNumber(more)} more match. Keep typing to narrow them.`
              : counted(entries.length, "result")}
        </span>
        {more === 0 && !error && scene.access.leads.length > 0 && (
          <span>To act, type quota, weight or scale, then a name</span>
        )}
      </p>
    </>
  );
}

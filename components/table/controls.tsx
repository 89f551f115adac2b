"use client";

/** Filters that keep their value in the address. */
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useOptimistic, useRef, useTransition } from "react";
import { LoadingBar } from "../ui/loading-bar";
import { type Address, changed } from "./address";

const TYPING_PAUSE_MS = 200;

export function SearchBox({ address, label }: { address: Address; label: string }): ReactNode {
  const router = useRouter();
  const [loading, startLoading] = useTransition();
  const input = useRef<HTMLInputElement>(null);
  const pause = useRef<ReturnType<typeof setTimeout>>(undefined);
  const query = String(address.parameters.q ?? "");

  useEffect(() => {
    // Follows the back button, but never overwrites what is being typed.
    if (input.current && input.current !== document.activeElement) input.current.value = query;
  }, [query]);
  useEffect(() => () => clearTimeout(pause.current), []);

  return (
    <div className="relative w-full sm:w-60">
      <Search className="pointer-events-none absolute top-2 left-2.5 size-4 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        defaultValue={query}
        className="control w-full pl-8"
        onChange={({ target: { value } }) => {
          clearTimeout(pause.current);
          pause.current = setTimeout(() => {
            startLoading(() => router.replace(changed(address, { q: value }), { scroll: false }));
          }, TYPING_PAUSE_MS);
        }}
      />
      {loading && <LoadingBar />}
    </div>
  );
}

interface ChoiceProps {
  address: Address;
  name: string;
  label: string;
  /** The first is the default, and its value is "". */
  options: readonly { value: string; label: string }[];
}

export function Choice({ address, name, label, options }: ChoiceProps): ReactNode {
  const router = useRouter();
  const [loading, startLoading] = useTransition();
  const [value, setValue] = useOptimistic(String(address.parameters[name] ?? ""));
  return (
    <>
      <select
        aria-label={label}
        value={value}
        className="control max-w-full"
        onChange={({ target }) =>
          startLoading(() => {
            setValue(target.value);
            router.push(changed(address, { [name]: target.value }), { scroll: false });
          })
        }
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      {loading && <LoadingBar />}
    </>
  );
}

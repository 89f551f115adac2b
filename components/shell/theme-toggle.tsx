"use client";

import { SunMoon } from "lucide-react";
import type { ReactNode } from "react";
import { THEME_COOKIE } from "./theme";

const YEAR_IN_SECONDS = 365 * 86_400;

export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  document.cookie = `${THEME_COOKIE}=${dataset.theme}; path=/; max-age=${YEAR_IN_SECONDS}; samesite=lax`;
}

export function ThemeToggle(): ReactNode {
  return (
    <button
      type="button"
      aria-label="Switch between light and dark"
      title="Switch between light and dark"
      onClick={toggleTheme}
      className="grid size-8 place-items-center rounded-md text-muted hover:bg-sunken hover:text-ink"
    >
      <SunMoon className="size-4" />
    </button>
  );
}

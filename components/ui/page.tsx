/** The frame of every page: a heading, its answer in a sentence, and cards. */
import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "./link";

interface PageProps {
  title: ReactNode;
  parent?: { href: string; label: string };
  lead: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, parent, lead, actions, children }: PageProps): ReactNode {
  return (
    <div className="mx-auto flex max-w-[100rem] flex-col gap-5 px-4 py-6 md:px-8 md:py-7">
      <header className="flex flex-col gap-2">
        <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
          <div className="flex min-h-8 min-w-0 flex-wrap items-center gap-x-2 text-xl tracking-tight">
            {parent && (
              <span className="text-muted">
                <Link href={parent.href} className="hover:text-accent">
                  {parent.label}
                </Link>{" "}
                /
              </span>
            )}
            <h1 className="min-w-0 font-semibold wrap-anywhere">{title}</h1>
          </div>
          {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
        </div>
        <p className="max-w-5xl text-base wrap-anywhere text-muted [&_b]:font-medium [&_b]:text-ink">
          {lead}
        </p>
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title?: string;
  /** Beside the title: a link or a control. */
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Card({ title, aside, className, children }: CardProps): ReactNode {
  return (
    <section aria-label={title} className={clsx("min-w-0 rounded-lg border bg-surface", className)}>
      {title && (
        <div className="flex min-h-12 flex-wrap items-center justify-between gap-x-4 gap-y-1.5 px-4 py-2.5">
          <h2 className="font-semibold wrap-anywhere">{title}</h2>
          {aside}
        </div>
      )}
      {children}
    </section>
  );
}

interface EmptyProps {
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Empty({ title, actions, children }: EmptyProps): ReactNode {
  return (
    <div className="flex flex-col items-center gap-1 px-6 py-10 text-center">
      <p className="font-medium">{title}</p>
      {children && <p className="max-w-md text-muted">{children}</p>}
      {actions && <div className="mt-3 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

/** Names and their values, one pair to a line. Pairs without a value are left out. */
export function Facts({ facts }: { facts: readonly (readonly [string, ReactNode])[] }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-6 gap-y-2 px-4 pb-4">
      {facts.map(
        ([name, value]) =>
          value && (
            <div key={name} className="contents">
              <dt className="text-muted">{name}</dt>
              <dd className="min-w-0 wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

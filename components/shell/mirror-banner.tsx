"use client";

import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { OpenForm } from "../forms/sheet-context";
import { Age } from "../ui/age";
import { useCluster } from "./cluster-context";

const PLATFORMS = { mesos: "Mesos" };

/** On every page of an observed cluster, so that nobody takes a snapshot for the present. */
export function MirrorBanner(): ReactNode {
  const { mirror } = useCluster();
  if (!mirror) return null;
  return (
    <section
      aria-label="Observed cluster"
      className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b bg-sunken px-4 py-1.5 md:px-8"
    >
      <Eye className="size-4 shrink-0 text-muted max-sm:hidden" />
      <p className="mr-auto">
        A snapshot of a {PLATFORMS[mirror.platform]} cluster, imported <Age at={mirror.at} />.{" "}
        <span className="text-muted">Edits can be previewed here, but not saved.</span>
      </p>
      <OpenForm variant="quiet" className="-mx-2" opens={{ form: "copyCluster", props: {} }}>
        Make a managed copy
      </OpenForm>
    </section>
  );
}

"use client";

import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { STALE_AFTER_MS } from "@/lib/model/reported";
import { OpenForm } from "../forms/sheet-context";
import { Age, useNow } from "../ui/age";
import { useCluster } from "./cluster-context";

const PLATFORMS = { mesos: "Mesos", kubernetes: "Kubernetes" };

/** On every page of an observed cluster, so that nobody takes a snapshot for the present. */
export function MirrorBanner(): ReactNode {
  const { mirror } = useCluster();
  const now = useNow();
  if (!mirror) return null;
  const [platform, age] = [PLATFORMS[mirror.platform], <Age key="age" at={mirror.at} />];
  const isStale =
    mirror.feed !== undefined && now !== undefined && now - mirror.at > STALE_AFTER_MS;
  return (
    <section
      aria-label="Observed cluster"
      className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b bg-sunken px-4 py-1.5 md:px-8"
    >
      <Eye className="size-4 shrink-0 text-muted max-sm:hidden" />
      <p className="mr-auto">
        {isStale ? (
          <span role="alert" className="text-warning">
            <b>This mirror is stale.</b> Its connector last reported {age}, and the cluster may have
            changed since.
          </span>
        ) : mirror.feed ? (
          <>
            A live mirror of a {platform} cluster, updated {age}.
          </>
        ) : (
          <>
            A snapshot of a {platform} cluster, imported {age}.
          </>
        )}{" "}
        <span className="text-muted">Edits can be previewed here, but not saved.</span>
      </p>
      <OpenForm variant="quiet" className="-mx-2" opens={{ form: "copyCluster", props: {} }}>
        Make a managed copy
      </OpenForm>
    </section>
  );
}

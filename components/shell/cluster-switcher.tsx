"use client";

import { Check, ChevronsUpDown, Copy, Download, Plus, Trash2 } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { apiPath, clusterPath } from "@/lib/model/paths";
import { useOpenForm } from "../forms/sheet-context";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { useCluster } from "./cluster-context";

const ITEM =
  "data-highlighted:bg-sunken flex h-8 cursor-pointer items-center gap-2 rounded px-2 outline-none [&_svg]:size-4 [&_svg]:shrink-0";

export function ClusterSwitcher(): ReactNode {
  const { id, name, mirror, clusters } = useCluster();
  const openForm = useOpenForm();
  const trigger = useRef<HTMLButtonElement>(null);
  const open = (form: "newCluster" | "copyCluster" | "deleteCluster"): void =>
    openForm({ form, props: {} }, trigger.current);
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger
        ref={trigger}
        className="flex h-10 w-full items-center gap-2 rounded-md border bg-surface px-2.5 hover:bg-sunken"
      >
        <span className="sr-only">Cluster:</span>
        <span className="truncate font-medium">{name}</span>
        {mirror ? <Badge tone="accent">Observed</Badge> : <Badge>Managed</Badge>}
        <ChevronsUpDown className="ml-auto size-4 shrink-0 text-muted" />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="start"
          sideOffset={4}
          className="z-30 max-h-[70vh] w-64 overflow-y-auto rounded-lg border bg-surface p-1 shadow-lg"
        >
          {clusters.map((cluster) => (
            <DropdownMenu.Item key={cluster.id} asChild className={ITEM}>
              <Link href={clusterPath(cluster.id)}>
                <Check className={cluster.id === id ? undefined : "invisible"} />
                <span className="truncate">{cluster.name}</span>
              </Link>
            </DropdownMenu.Item>
          ))}
          <DropdownMenu.Item className={ITEM} onSelect={() => open("newCluster")}>
            <Plus /> New cluster
          </DropdownMenu.Item>
          <DropdownMenu.Separator className="my-1 h-px bg-line" />
          <DropdownMenu.Item asChild className={ITEM}>
            <a href={apiPath(id, "export")} download>
              <Download /> Export this cluster
            </a>
          </DropdownMenu.Item>
          <DropdownMenu.Item className={ITEM} onSelect={() => open("copyCluster")}>
            <Copy /> Make a managed copy
          </DropdownMenu.Item>
          <DropdownMenu.Item className={ITEM} onSelect={() => open("deleteCluster")}>
            <Trash2 /> Delete this cluster
          </DropdownMenu.Item>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

"use client";

import { Check, ChevronsUpDown, Copy, Download, Plus, Trash2 } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { apiPath, clusterPath } from "@/lib/model/paths";
import { useSheets } from "../forms/sheet-context";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Only } from "./caller-context";
import { useCluster } from "./cluster-context";
import { MenuContent, MenuItem } from "./menu";

export function ClusterSwitcher(): ReactNode {
  const { id, name, mirror, clusters } = useCluster();
  const openForm = useSheets().open;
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
      <MenuContent>
        {clusters.map((cluster) => (
          <MenuItem key={cluster.id} asChild>
            <Link href={clusterPath(cluster.id)}>
              <Check className={cluster.id === id ? undefined : "invisible"} />
              <span className="truncate">{cluster.name}</span>
            </Link>
          </MenuItem>
        ))}
        <Only need="admin">
          <MenuItem onSelect={() => open("newCluster")}>
            <Plus /> New cluster
          </MenuItem>
        </Only>
        <Only need="whole">
          <DropdownMenu.Separator className="my-1 h-px bg-line" />
          <MenuItem asChild>
            <a href={apiPath(id, "export")} download>
              <Download /> Export this cluster
            </a>
          </MenuItem>
        </Only>
        <Only need="admin">
          <MenuItem onSelect={() => open("copyCluster")}>
            <Copy /> Make a managed copy
          </MenuItem>
          <MenuItem onSelect={() => open("deleteCluster")}>
            <Trash2 /> Delete this cluster
          </MenuItem>
        </Only>
      </MenuContent>
    </DropdownMenu.Root>
  );
}

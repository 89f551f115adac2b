"use client";

import { CircleUser, Glasses, KeyRound, LogOut, UsersRound } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { API_ROOT, SIGN_IN_PATH } from "@/lib/model/paths";
import { callApi } from "../forms/api";
import { useSheets } from "../forms/sheet-context";
import { Link } from "../ui/link";
import { Only, useCaller } from "./caller-context";
import { leaveLeadView } from "./lead-view";
import { MenuContent, MenuItem } from "./menu";

export function AccountMenu({ inCluster }: { inCluster?: boolean }): ReactNode {
  const { kind, name, email, view } = useCaller().caller;
  const { open, announceFailure } = useSheets();
  const trigger = useRef<HTMLButtonElement>(null);
  if (kind === "trusted" && !inCluster) return null;
  // A whole new page, so that nothing of this one stays in the browser's memory.
  const signOut = (): void =>
    void callApi(`${API_ROOT}/session`, "DELETE").then(
      () => location.assign(SIGN_IN_PATH),
      announceFailure,
    );
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger
        ref={trigger}
        className="flex h-8 max-w-full min-w-0 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted hover:bg-sunken hover:text-ink"
      >
        <CircleUser className="size-4 shrink-0" />
        <span className="sr-only">Account:</span>
        <span className="truncate">{name}</span>
      </DropdownMenu.Trigger>
      <MenuContent>
        <DropdownMenu.Label className="truncate px-2 py-1.5 text-xs text-muted">
          {email ?? (kind === "token" ? "A token" : "Sign-in is off")}
        </DropdownMenu.Label>
        {inCluster && (
          <Only need="operator">
            <MenuItem onSelect={() => open({ form: "leadView", props: {} }, trigger.current)}>
              <Glasses /> View as a lead
            </MenuItem>
          </Only>
        )}
        {view && (
          <MenuItem onSelect={() => void leaveLeadView().catch(announceFailure)}>
            <Glasses /> Back to my view
          </MenuItem>
        )}
        {kind !== "trusted" && (
          <Only need="admin">
            <MenuItem asChild>
              <Link href="/settings">
                <UsersRound /> People and tokens
              </Link>
            </MenuItem>
          </Only>
        )}
        {kind === "person" && (
          <>
            <MenuItem onSelect={() => open({ form: "password", props: {} }, trigger.current)}>
              <KeyRound /> Change password
            </MenuItem>
            <MenuItem onSelect={signOut}>
              <LogOut /> Sign out
            </MenuItem>
          </>
        )}
      </MenuContent>
    </DropdownMenu.Root>
  );
}

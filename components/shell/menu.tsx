"use client";

import { DropdownMenu } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";

export function MenuContent({ children }: { children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Portal>
      <DropdownMenu.Content
        align="start"
        sideOffset={4}
        collisionPadding={8}
        className="z-30 max-h-[70vh] w-64 overflow-y-auto rounded-lg border bg-surface p-1 shadow-lg"
      >
        {children}
      </DropdownMenu.Content>
    </DropdownMenu.Portal>
  );
}

export function MenuItem(props: ComponentProps<typeof DropdownMenu.Item>): ReactNode {
  return (
    <DropdownMenu.Item
      className="flex h-8 cursor-pointer items-center gap-2 rounded px-2 outline-none data-highlighted:bg-sunken [&_svg]:size-4 [&_svg]:shrink-0"
      {...props}
    />
  );
}

import type { ReactNode } from "react";
import { lastSegment, parentOf } from "@/lib/model/role-path";
import type { RoleRef } from "@/lib/views/pages/palette";
import { RoleName } from "../ui/role";

const DEEPEST_INDENT = 6;

interface TreeNameProps {
  role: RoleRef;
  level: number;
  href?: string;
  /** Small print beneath the name. */
  children?: ReactNode;
}

/** A role in a tree: indented, with its parent's part of the path toned down. */
export function TreeName({ role, level, href, children }: TreeNameProps): ReactNode {
  const parent = parentOf(role.path);
  return (
    <span className="block" style={{ paddingLeft: `${Math.min(level, DEEPEST_INDENT)}rem` }}>
      <RoleName role={role} href={href}>
        <span>
          {parent && <span className="text-muted">{parent}/</span>}
          <span className="font-medium">{lastSegment(role.path)}</span>
        </span>
      </RoleName>
      <span className="flex flex-wrap gap-x-2 pl-4.5 text-xs text-muted">{children}</span>
    </span>
  );
}

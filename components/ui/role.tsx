import type { ReactNode } from "react";
import type { RoleRef } from "@/lib/views/pages/palette";
import { Link } from "./link";

const SHADES = ["", "black 18%", "white 42%", "white 18%", "black 34%"];

const OTHER_ROLES_COLOUR = "var(--color-edge)";

export function roleColour(role: RoleRef | undefined): string {
  if (!role) return OTHER_ROLES_COLOUR;
  const hue = `var(--role-${role.hue})`;
  return role.shade === 0 ? hue : `color-mix(in oklab, ${hue}, ${SHADES[role.shade]})`;
}

interface RoleNameProps {
  role: RoleRef;
  href?: string;
  /** In place of the whole path. */
  children?: ReactNode;
}

export function RoleName({ role, href, children = role.path }: RoleNameProps): ReactNode {
  return (
    <span className="inline-flex min-w-0 items-baseline gap-2 wrap-anywhere">
      <span className="size-2.5 shrink-0 rounded-xs" style={{ background: roleColour(role) }} />
      {href ? (
        <Link href={href} className="hover:text-accent hover:underline">
          {children}
        </Link>
      ) : (
        children
      )}
    </span>
  );
}

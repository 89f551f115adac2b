import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { formatNumber } from "@/lib/model/format";
import type { TablePage } from "@/lib/views/select";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { type Address, changed } from "./address";

export function Pager({
  address,
  table,
}: {
  address: Address;
  table: TablePage<unknown>;
}): ReactNode {
  const { page, pageSize, total } = table;
  if (total <= pageSize) return null;
  const last = Math.min(total, page * pageSize);
  return (
    <nav aria-label="Pages" className="flex items-center justify-end gap-2 border-t px-4 py-2.5">
      <span className="mr-auto text-muted">
        {formatNumber((page - 1) * pageSize + 1)}–{formatNumber(last)} of {formatNumber(total)}
      </span>
      {page > 1 && (
        <Link href={changed(address, { page: page - 1 })} className={buttonClass()}>
          <ChevronLeft /> Previous
        </Link>
      )}
      {last < total && (
        <Link href={changed(address, { page: page + 1 })} className={buttonClass()}>
          Next <ChevronRight />
        </Link>
      )}
    </nav>
  );
}

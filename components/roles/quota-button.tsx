import type { ReactNode } from "react";
import type { Quota } from "@/lib/model/records";
import { OpenForm } from "../forms/sheet-context";

/** For a row of a table, whose role only its label names. */
export function QuotaButton({
  role,
  quota,
}: {
  role: string;
  quota: Quota | undefined;
}): ReactNode {
  const label = quota ? "Edit quota" : "Set quota";
  return (
    <OpenForm
      variant="quiet"
      aria-label={`${label} of ${role}`}
      className="md:-mt-1"
      opens={{ form: "quota", props: { role, quota } }}
    >
      {label}
    </OpenForm>
  );
}

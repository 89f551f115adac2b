import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import type { CapacityDerivation } from "@/lib/engine/capacity";
import { formatAmount, formatNumber } from "@/lib/model/format";
import { resourceLabel } from "@/lib/model/resources";
import { Card } from "../ui/page";

/** What was done, and the amount that leaves. */
type Step = readonly [what: string, amount: number];

function startOf({ machine, manual, basis }: CapacityDerivation): Step[] {
  const steps: Step[] = machine === undefined ? [] : [["Machine", machine]];
  switch (basis) {
    case "machine":
      return steps;
    case "manual":
      return [...steps, ["Manual capacity", manual ?? 0]];
    case "manual-cut-to-machine":
      return [
        ["Manual capacity", manual ?? 0],
        ["Cut to the machine", machine ?? 0],
      ];
    case "load-metric":
      return [
        ...steps,
        [steps.length > 0 ? "Detection is off" : "A load metric, not listed", Infinity],
      ];
    case "unlisted":
      return [...steps, ["Detection is off", 0]];
  }
}

function Figure({
  label,
  strong,
  children,
}: {
  label: string;
  strong?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <span>
      <span className="block text-xs text-muted">{label}</span>
      <span className={strong ? "font-semibold" : undefined}>{children}</span>
    </span>
  );
}

function Steps({ derivation }: { derivation: CapacityDerivation }): ReactNode {
  const { resource, percentage, capacity, normalCeiling, hardCeiling } = derivation;
  const steps = startOf(derivation);
  if (percentage < 1) steps.push([`${formatNumber(percentage * 100, 4)}% for work`, capacity]);
  const capacityAt = steps.length - 1;
  if (normalCeiling < capacity) steps.push(["Before the buffer", normalCeiling]);
  if (hardCeiling > capacity) steps.push(["With overbooking", hardCeiling]);
  return (
    <ol className="flex flex-wrap items-center gap-x-4 gap-y-2">
      {steps.map(([what, amount], at) => (
        <li key={what} className="flex items-center gap-4">
          {at > 0 && <ArrowRight className="size-4 shrink-0 text-muted" />}
          <Figure label={what} strong={at === capacityAt}>
            {formatAmount(resource, amount)}
          </Figure>
        </li>
      ))}
    </ol>
  );
}

export function CapacitySteps({
  derivations,
}: {
  derivations: readonly CapacityDerivation[];
}): ReactNode {
  return (
    <Card title="How its capacity is derived">
      {derivations.length === 0 && (
        <p className="px-4 pb-4 text-muted">It has neither a machine size nor a capacity.</p>
      )}
      <dl className="grid grid-cols-[auto_1fr] items-center gap-x-6 gap-y-3 px-4 pb-4">
        {derivations.map((derivation) => (
          <div key={derivation.resource} className="contents">
            <dt className="max-w-32 wrap-anywhere text-muted">
              {resourceLabel(derivation.resource)}
            </dt>
            <dd className="min-w-0">
              <Steps derivation={derivation} />
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

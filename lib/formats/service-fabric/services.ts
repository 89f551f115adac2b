/** An application's default services. */
import type { ServiceReading } from "@/lib/model/fabric-readings";
import { constraintField } from "@/lib/model/fields";
import type { Steps } from "@/lib/model/steps";
import { quoted, someOf } from "../report";
import { type Element, elementsAt } from "./element";
import { described, type Fields, Names } from "./fields";
import { type LoadMetric, type MetricNames, readMetrics } from "./metrics";
import type { ServicePackage } from "./packages";
import { readPartitions, readReplicas } from "./replica-sets";
import { ServiceTypes } from "./service-types";
import { unmodelledIn, unmodelledOnService } from "./unmodelled";

export interface Service {
  readonly reading: ServiceReading;
  readonly host: ServicePackage | undefined;
  readonly line: number;
}

/** What a service and its type can both give. */
interface Shared {
  readonly constraint?: string;
  readonly loadMetrics: LoadMetric[];
  readonly unmodelled: readonly string[];
}

const ACTIVATIONS = ["SharedProcess", "ExclusiveProcess"] as const;

function readConstraint(owner: Fields): string | undefined {
  const [element, second] = elementsAt(owner.element, "PlacementConstraints");
  if (second)
    owner.report.error("<PlacementConstraints> comes once. Join them with &&", second.line);
  const value = element && owner.of(element).content();
  if (!value) return undefined;
  const problem = constraintField.safeParse(value.value).error?.issues[0]?.message;
  if (problem) owner.report.error(`${described(value)}. ${problem}`, value.line);
  return problem ? undefined : value.value.replace(/\s*\n\s*/g, " ").trim() || undefined;
}

class ServiceReader {
  private readonly types: ServiceTypes;
  /** Kept, so that a type's faults are told once however many services it has. */
  private readonly shared = new Map<Element, Shared>();

  constructor(
    packages: readonly ServicePackage[],
    private readonly metrics: MetricNames,
  ) {
    this.types = new ServiceTypes(packages);
  }

  read(outer: Fields, name: string): Service | undefined {
    const { element, report } = outer;
    const stateful = elementsAt(element, "StatefulService");
    const [body, second] = [...stateful, ...elementsAt(element, "StatelessService")];
    if (!body || second) {
      const message = `The service ${quoted(name)} needs one <StatelessService> or <StatefulService>`;
      return void report.error(message, element.line);
    }
    const [fields, isStateful] = [outer.of(body), stateful.length > 0];
    const kind = isStateful ? "stateful" : "stateless";
    const type = fields.required("ServiceTypeName");
    const found = type === undefined ? {} : this.types.find(fields, type);
    if (found.isStateful === !isStateful) {
      fields.refuse("ServiceTypeName", `that is not a ${kind} type in its service manifest`);
    }

    const own = this.sharedOf(fields, isStateful);
    const inherited = found.declared && this.sharedOf(found.declared, found.isStateful ?? false);
    const left = [
      ...unmodelledOnService(element),
      ...own.unmodelled,
      ...(inherited?.unmodelled ?? []),
    ];
    if (left.length > 0) {
      const message = `${quoted(name)} is placed without what is not modelled: ${someOf([...new Set(left)])}`;
      report.warning(message, element.line);
    }
    const reading: ServiceReading = {
      name,
      type: type ?? "",
      package: found.host?.name,
      kind,
      activation: outer.choice("ServicePackageActivationMode", ACTIVATIONS) ?? "SharedProcess",
      ...readPartitions(fields),
      ...readReplicas(fields, isStateful),
      // The service's own replace its type's, and are not merged with them.
      constraint: own.constraint ?? inherited?.constraint,
      loadMetrics: own.loadMetrics.length > 0 ? own.loadMetrics : (inherited?.loadMetrics ?? []),
    };
    return { reading, host: found.host, line: element.line };
  }

  private sharedOf(owner: Fields, isStateful: boolean): Shared {
    const shared = this.shared.get(owner.element) ?? {
      constraint: readConstraint(owner),
      loadMetrics: readMetrics(owner, isStateful, this.metrics),
      unmodelled: [...new Set(unmodelledIn(owner.element, isStateful))].slice(0, 100),
    };
    this.shared.set(owner.element, shared);
    return shared;
  }
}

export function* readServices(
  application: Fields,
  packages: readonly ServicePackage[],
  metrics: MetricNames,
): Steps<Service[]> {
  const reader = new ServiceReader(packages, metrics);
  const names = new Names("The service Name", application.report);
  const services: Service[] = [];
  for (const element of elementsAt(application.element, "DefaultServices", "Service")) {
    const fields = application.of(element);
    const name = fields.required("Name");
    const service =
      name !== undefined && names.isNew(name, element.line) && reader.read(fields, name);
    if (service) services.push(service);
    yield;
  }
  return services;
}

/** What bears on placement in Service Fabric and has no counterpart here is listed, never dropped in silence. */
import { quoted, someOf } from "../report";
import {
  attributeOf,
  descendantsOf,
  type Document,
  type Element,
  elementsAt,
  isEmpty,
  sameName,
} from "./element";
import type { ServicePackage } from "./packages";
import { PARTITION_ELEMENTS } from "./replica-sets";

const isAmong = (known: readonly string[], name: string): boolean =>
  known.some((one) => sameName(one, name));

/** Of a service or its type: those that are read, and those that have no bearing. */
const ATTRIBUTES = ["ServiceTypeName", "HasPersistedState", "UseImplicitHost"];
const STATEFUL = [...ATTRIBUTES, "TargetReplicaSetSize", "MinReplicaSetSize"];
const STATELESS = [...ATTRIBUTES, "InstanceCount"];
const CHILDREN = [...PARTITION_ELEMENTS, "LoadMetrics", "PlacementConstraints", "Extensions"];
const METRIC = ["Name", "DefaultLoad", "PrimaryDefaultLoad", "SecondaryDefaultLoad"];
const SERVICE = ["Name", "ServicePackageActivationMode", "GeneratedIdRef", "ServiceDnsName"];
const APPLICATION = [
  ...["Description", "Parameters", "ServiceManifestImport", "DefaultServices", "ServiceTemplates"],
  ...["Principals", "Policies", "Diagnostics", "Certificates"],
];

function otherAttributes({ attributes }: Element, known: readonly string[]): string[] {
  return attributes.flatMap(({ name }) =>
    isAmong(known, name) || /Duration/.test(name) ? [] : [name],
  );
}

/** Of a `<StatelessService>`, a `<StatefulService>` or the type of one. */
export function unmodelledIn(element: Element, isStateful: boolean): string[] {
  const metrics = elementsAt(element, "LoadMetrics", "LoadMetric");
  const ofMetrics = new Set(metrics.flatMap((metric) => otherAttributes(metric, METRIC)));
  return [
    ...otherAttributes(element, isStateful ? STATEFUL : STATELESS),
    ...element.children.flatMap((child) =>
      isAmong(CHILDREN, child.name) || isEmpty(child) ? [] : [`<${child.name}>`],
    ),
    ...[...ofMetrics].map((name) => `the ${name} of its metrics`),
  ];
}

export function unmodelledOnService(service: Element): string[] {
  return otherAttributes(service, SERVICE);
}

function fixedPorts(owner: Element): string[] {
  return descendantsOf(owner).flatMap((element) => {
    const port = sameName(element.name, "Endpoint") && attributeOf(element, "Port")?.value;
    return port && port !== "0" ? [port] : [];
  });
}

export function noteUnmodelled(
  { root, report }: Document,
  packages: readonly ServicePackage[],
): void {
  const strangers = [
    ...root.children.filter(({ name }) => !isAmong(APPLICATION, name)),
    ...elementsAt(root, "DefaultServices").flatMap(({ children }) =>
      children.filter(({ name }) => !sameName(name, "Service")),
    ),
  ];
  for (const { name, line } of strangers) {
    report.warning(`The element ${quoted(name)} is not modelled, and is left out`, line);
  }
  const [templates] = elementsAt(root, "ServiceTemplates").filter((one) => !isEmpty(one));
  if (templates) report.info("<ServiceTemplates> create no services", templates.line);

  for (const owner of [{ root, report }, ...packages.flatMap(({ manifest }) => manifest ?? [])]) {
    const ports = fixedPorts(owner.root);
    if (ports.length === 0) continue;
    owner.report.info(`Endpoints claim no ports here, so a clash on ${someOf(ports)} is not found`);
  }
}

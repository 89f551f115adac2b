/** Load metrics: their names as resources, and what a service puts on them. */
import type { ServiceReading } from "@/lib/model/fabric-readings";
import { LIMITS } from "@/lib/model/limits";
import { resourceNameProblem, STANDARD_RESOURCES } from "@/lib/model/resources";
import { type FileReport, quoted } from "../report";
import { elementsAt } from "./element";
import { atMost, type Fields, MOST_UINT32, Names, wholeFrom } from "./fields";

export type LoadMetric = ServiceReading["loadMetrics"][number];

const BUILT_IN = new Map([
  ["/_CpuCores", "cpu"],
  ["/_MemoryInMB", "memory"],
]);
const RESERVED = /^servicefabric:/i;
const LOAD = wholeFrom(0, MOST_UINT32);

/** The same in every import, so that a service's load meets its nodes' capacity. */
function customResource(name: string): string {
  const isFit = (text: string): boolean =>
    !resourceNameProblem(text) && !STANDARD_RESOURCES.includes(text);
  const spelt = name.replace(/[^\w./:-]/gu, (character) =>
    character < "\x80" ? "_" : `u${character.codePointAt(0)?.toString(16)}`,
  );
  return (isFit(spelt.slice(0, 100)) ? spelt : `metric:${spelt}`).slice(0, 100);
}

/** The metrics of one import. */
export class MetricNames {
  private readonly byResource = new Map<string, string>();

  /** Undefined once it is refused. */
  resourceFor(name: string, report: FileReport, line: number): string | undefined {
    if (RESERVED.test(name)) {
      const builtIn = BUILT_IN.get(name.replace(RESERVED, ""));
      const message = `${quoted(name)} is neither servicefabric:/_CpuCores nor servicefabric:/_MemoryInMB, in which case counts`;
      return builtIn ?? void report.error(message, line);
    }
    const resource = customResource(name);
    const known = this.byResource.get(resource) ?? name;
    if (known !== name) {
      const message = `The metrics ${quoted(known)} and ${quoted(name)} would both be the resource ${resource}. Rename one`;
      return void report.error(message, line);
    }
    if (resource !== name && !this.byResource.has(resource)) {
      const message = `The metric ${quoted(name)} is the resource ${resource} here, as its own name cannot be that of a custom resource`;
      report.info(message, line);
    }
    this.byResource.set(resource, name);
    return resource;
  }
}

function loadsOf(fields: Fields, isStateful: boolean): Pick<LoadMetric, "load" | "primaryLoad"> {
  const [plain = 0, primaryLoad = 0, secondary = 0] = ["", "Primary", "Secondary"].map((whose) =>
    fields.number(`${whose}DefaultLoad`, LOAD, 0),
  );
  const warn = (message: string): void => fields.report.warning(message, fields.element.line);
  if (isStateful) {
    if (plain > 0) {
      warn(
        "DefaultLoad is left out: a stateful service has PrimaryDefaultLoad and SecondaryDefaultLoad",
      );
    }
    return { load: secondary, primaryLoad };
  }
  if (plain === 0 && primaryLoad > 0) {
    warn("PrimaryDefaultLoad is read as DefaultLoad, since the service is stateless");
  } else if (primaryLoad + secondary > 0) {
    warn(
      "PrimaryDefaultLoad and SecondaryDefaultLoad are left out: a stateless service has DefaultLoad",
    );
  }
  return { load: plain || primaryLoad };
}

/** Those of a service or of a service type. */
export function readMetrics(
  owner: Fields,
  isStateful: boolean,
  metrics: MetricNames,
): LoadMetric[] {
  const { report } = owner;
  const names = new Names("The metric Name", report);
  const elements = elementsAt(owner.element, "LoadMetrics", "LoadMetric");
  return atMost(elements, LIMITS.resourceNames, "metrics", report).flatMap((element) => {
    const fields = owner.of(element);
    const name = fields.required("Name");
    if (name === undefined || !names.isNew(name, element.line)) return [];
    if (RESERVED.test(name)) {
      fields.refuse(
        "Name",
        "that is kept for the built-in metrics, whose load the governance policies set",
      );
      return [];
    }
    const resource = metrics.resourceFor(name, report, element.line);
    const loads = loadsOf(fields, isStateful);
    return resource === undefined ? [] : [{ name, resource, ...loads }];
  });
}

/** A cluster file's settings. What it leaves out is set to Service Fabric's default. */
import type { ClusterReading } from "@/lib/model/fabric-readings";
import { listed } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { type MetricSettings, type Settings, settingsSchema } from "@/lib/model/settings";
import { type FileReport, quoted, shortened } from "../report";
import type { Section } from "./cluster-file";
import { type Attribute, sameName } from "./element";
import { anyCase, atMost, described, flagIn, Names, numberIn, type NumberRule } from "./fields";
import type { MetricNames } from "./metrics";

export interface FileSettings {
  readonly settings: Partial<Settings> & Pick<Settings, "detectCapacity">;
  readonly applied: ClusterReading["settings"];
}

const MAIN_SECTION = "PlacementAndLoadBalancing";

const METRIC_SECTIONS: Readonly<Record<keyof MetricSettings, string>> = {
  weight: "GlobalMetricWeights",
  balancingThreshold: "MetricBalancingThresholds",
  activityThreshold: "MetricActivityThresholds",
  defragment: "DefragmentationMetrics",
  buffer: "NodeBufferPercentage",
  overbooking: "NodeOverbookingPercentage",
};

/** The sections that steer placement, of the many that a cluster has. */
const OF_PLACEMENT = /metric|defragment|placement|balancing|reservedload|movecost/i;

const NAMES_PER_NOTE = 20;

const ANY_NUMBER: NumberRule = { decimals: true, accepts: () => true, expected: "a number" };
const FRACTION: NumberRule = {
  decimals: true,
  accepts: (value) => settingsSchema.shape.cpuPercentage.safeParse(value).success,
  expected: "a fraction above 0 and up to 1, such as 0.8 for 80%",
};

function parametersOf(sections: readonly Section[], name: string, report: FileReport): Attribute[] {
  const names = new Names(
    `In ${name}, the parameter`,
    report,
    name === MAIN_SECTION ? anyCase : undefined,
  );
  return sections
    .flatMap((section) => (sameName(section.name, name) ? section.parameters : []))
    .filter((parameter) => names.isNew(parameter.name, parameter.line));
}

function readMetrics(
  sections: readonly Section[],
  names: MetricNames,
  applied: FileSettings["applied"],
  report: FileReport,
): Settings["metrics"] {
  const metrics: Settings["metrics"] = {};
  for (const [setting, section] of Object.entries(METRIC_SECTIONS)) {
    const parameters = parametersOf(sections, section, report);
    for (const parameter of atMost(parameters, LIMITS.resourceNames, "metrics", report)) {
      const resource = names.resourceFor(parameter.name, report, parameter.line);
      const value =
        setting === "defragment"
          ? flagIn(parameter, report)
          : numberIn(parameter, ANY_NUMBER, report);
      if (resource === undefined || value === undefined) continue;
      const metric = { ...metrics[resource], [setting]: value };
      const { data, error } = settingsSchema.shape.metrics.valueType.safeParse(metric);
      if (data) metrics[resource] = data;
      else
        report.error(
          `In ${section}, ${described(parameter)}. ${error.issues[0]?.message}`,
          parameter.line,
        );
      applied.push({ section, name: parameter.name, value: parameter.value });
    }
  }
  return metrics;
}

function listUnread(unread: readonly Attribute[], report: FileReport): void {
  const isRule = ({ name }: Attribute): boolean => /Priority$|Domain|Affinity|MoveCost/.test(name);
  const groups = [
    ["warning", "rules", unread.filter(isRule)],
    ["info", "settings", unread.filter((one) => !isRule(one))],
  ] as const;
  for (const [severity, noun, group] of groups) {
    for (let at = 0; at < group.length; at += NAMES_PER_NOTE) {
      const names = group.slice(at, at + NAMES_PER_NOTE).map(({ name }) => shortened(name));
      report[severity](
        `These ${noun} of placement are not modelled: ${listed(names)}`,
        group[at]?.line,
      );
    }
  }
}

export function readSettings(
  sections: readonly Section[],
  names: MetricNames,
  report: FileReport,
): FileSettings {
  const applied: FileSettings["applied"] = [];
  const unread = new Map(
    parametersOf(sections, MAIN_SECTION, report).map((one) => [anyCase(one.name), one]),
  );
  function take<Value>(
    name: string,
    read: (given: Attribute) => Value | undefined,
  ): Value | undefined {
    const given = unread.get(anyCase(name));
    unread.delete(anyCase(name));
    if (given) applied.push({ section: MAIN_SECTION, name, value: given.value });
    return given && read(given);
  }
  const flag = (name: string): boolean | undefined => take(name, (given) => flagIn(given, report));
  const fraction = (name: string): number =>
    take(name, (given) => numberIn(given, FRACTION, report)) ?? 0.8;
  const unforced = flag("QuorumBasedLogicAutoSwitch") === false ? "maxDifference" : "adaptive";

  const settings = {
    cpuPercentage: fraction("CpuPercentageNodeCapacity"),
    memoryPercentage: fraction("MemoryPercentageNodeCapacity"),
    detectCapacity: flag("AutoDetectAvailableResources") ?? true,
    preventTransientOvercommit: flag("PreventTransientOvercommit") ?? false,
    allowRepairsDuringUpgrade: flag("AllowConstraintCheckFixesDuringApplicationUpgrade") ?? true,
    enforceCapacities: flag("EnforceUserServiceMetricCapacities") ?? false,
    autoRebalance: flag("LoadBalancingEnabled") ?? true,
    faultDomainRule: flag("QuorumBasedReplicaDistributionPerFaultDomains")
      ? "quorumSafe"
      : unforced,
    upgradeDomainRule: flag("QuorumBasedReplicaDistributionPerUpgradeDomains")
      ? "quorumSafe"
      : unforced,
    metrics: readMetrics(sections, names, applied, report),
  } as const;

  listUnread([...unread.values()], report);
  const known = [MAIN_SECTION, ...Object.values(METRIC_SECTIONS)];
  for (const { name, line } of sections) {
    if (!OF_PLACEMENT.test(name) || known.some((one) => sameName(one, name))) continue;
    report.warning(`The section ${quoted(name)} is not modelled, and is left out`, line);
  }
  return { settings, applied };
}

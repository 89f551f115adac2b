/** Reads and validates the two governance policies. In every number here, 0 means not set. */
import {
  CONTAINER_SETTING_NAMES,
  CONTAINER_SETTINGS,
  type ContainerSettings,
  containerSettingsField,
} from "@/lib/model/container-settings";
import { shortened } from "../report";
import { sameName } from "./element";
import { described, type Fields, MOST_INT32, type NumberRule, wholeFrom } from "./fields";

export const PACKAGE_POLICY = "ServicePackageResourceGovernancePolicy";
export const CODE_POLICY = "ResourceGovernancePolicy";

export interface Bounds {
  readonly request: number;
  readonly limit: number;
}

export interface PackagePolicy {
  readonly cpu: Bounds;
  readonly memory: Bounds;
}

export interface CodePolicy {
  readonly cpuShares: number;
  readonly memory: Bounds;
  readonly settings: ContainerSettings;
}

export const UNSET: Bounds = { request: 0, limit: 0 };

const CORES: NumberRule = {
  decimals: true,
  accepts: (cores) => cores === 0 || (cores >= 0.0001 && cores <= 1e9),
  expected: "0, or a number of cores from 0.0001",
};

const MEMORY: NumberRule = {
  accepts: (size) => size === 0 || (size >= 4 && size <= MOST_INT32),
  expected: "0, or a whole number of MB from 4 to 2,147,483,647",
};

const SETTING_RANGES: Partial<Record<keyof ContainerSettings, string>> = {
  memorySwap: "a whole number from -1",
  blockIoWeight: "0, or a whole number from 10 to 1000",
};

const MEMORY_ATTRIBUTES = ["MemoryInMB", "MemoryInMBLimit"];
const PACKAGE_ATTRIBUTES = ["CpuCores", "CpuCoresLimit", ...MEMORY_ATTRIBUTES];
const CODE_ATTRIBUTES = [
  ...["CodePackageRef", "CpuShares", ...MEMORY_ATTRIBUTES],
  ...CONTAINER_SETTING_NAMES.map((name) => CONTAINER_SETTINGS[name].attribute),
];

/** An attribute that was passed over would leave the package without the limit that was meant. */
function checkSpelling({ element, report }: Fields, known: readonly string[]): void {
  const seen = new Set<string>();
  for (const { name, line } of element.attributes) {
    const meant = known.find((one) => sameName(one, name));
    if (!meant) {
      const message = `${shortened(name)} is not an attribute of <${element.name}>, which takes ${known.join(", ")}`;
      report.error(message, line);
      continue;
    }
    if (seen.has(meant)) report.error(`${meant} is given twice, in two spellings`, line);
    else if (meant !== name) {
      report.warning(`${name} is read as ${meant}, which is how Service Fabric spells it`, line);
    }
    seen.add(meant);
  }
}

/** NaN for a value that was refused, which then draws no further complaint. */
function amount(fields: Fields, name: string, rule: NumberRule): number {
  const value = fields.value(name);
  if (value?.value.trim() !== "") return fields.number(name, rule, 0) ?? NaN;
  fields.report.warning(`${described(value)}, and is read as not set`, value.line);
  return 0;
}

function boundsOf(fields: Fields, name: string, rule: NumberRule): Bounds {
  const request = amount(fields, name, rule);
  const isBelow = (limit: number): boolean => limit > 0 && limit < request;
  // A limit that is also too small in itself is told the rule that asks more of it.
  const accepts = (limit: number): boolean => isBelow(limit) || rule.accepts(limit);
  const limit = amount(fields, `${name}Limit`, { ...rule, accepts });
  if (isBelow(limit)) {
    fields.refuse(`${name}Limit`, `a limit cannot be below its request, and ${name} is ${request}`);
  }
  return { request, limit };
}

export function readPackagePolicy(fields: Fields): PackagePolicy {
  checkSpelling(fields, PACKAGE_ATTRIBUTES);
  return {
    cpu: boundsOf(fields, "CpuCores", CORES),
    memory: boundsOf(fields, "MemoryInMB", MEMORY),
  };
}

export function readCodePolicy(fields: Fields): CodePolicy {
  checkSpelling(fields, CODE_ATTRIBUTES);
  const cpuShares = amount(fields, "CpuShares", wholeFrom(0, 1_000_000_000));
  const settings: ContainerSettings = Object.fromEntries(
    CONTAINER_SETTING_NAMES.flatMap((name) => {
      const value = amount(fields, CONTAINER_SETTINGS[name].attribute, {
        accepts: (one) => containerSettingsField.shape[name].safeParse(one).success,
        expected: SETTING_RANGES[name] ?? "a whole number from 0",
      });
      return value ? [[name, value]] : [];
    }),
  );
  if (cpuShares && settings.cpuPercent) {
    fields.refuse("CpuPercent", "a policy cannot have both CpuPercent and CpuShares above 0");
  }
  return { cpuShares, memory: boundsOf(fields, "MemoryInMB", MEMORY), settings };
}

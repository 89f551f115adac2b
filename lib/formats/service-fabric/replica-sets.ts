/** How many partitions a service has, and how many replicas of each. */
import type { ServiceReading } from "@/lib/model/fabric-readings";
import { formatNumber } from "@/lib/model/format";
import { elementsAt, sameName } from "./element";
import { type Fields, MOST_INT32, Names, type NumberRule, refuseValue, wholeFrom } from "./fields";

export const ON_EVERY_NODE = -1;

const SCHEMES = ["Singleton", "UniformInt64", "Named"] as const;
export const PARTITION_ELEMENTS = SCHEMES.map((scheme) => `${scheme}Partition`);

const INSTANCES: NumberRule = {
  accepts: (count) => count === ON_EVERY_NODE || (count >= 1 && count <= MOST_INT32),
  expected: "-1 for every node, or a whole number from 1",
};

function keyOf(fields: Fields, name: string): bigint | undefined {
  const [text, value] = [fields.required(name), fields.value(name)];
  if (text === undefined || !value) return undefined;
  const key = /^[+-]?\d{1,19}$/.test(text) ? BigInt(text) : undefined;
  if (key !== undefined && BigInt.asIntN(64, key) === key) return key;
  return refuseValue(value, "a whole number of 64 bits", fields.report);
}

function uniformCount(fields: Fields): number {
  const count = fields.number("PartitionCount", wholeFrom(1)) ?? 1;
  const [low, high] = [keyOf(fields, "LowKey"), keyOf(fields, "HighKey")];
  if (low === undefined || high === undefined) return count;
  const keys = high - low + 1n;
  if (keys < 1n) fields.refuse("HighKey", `cannot be below LowKey, which is ${low}`);
  else if (keys < BigInt(count)) {
    const rule = `cannot be above the number of keys, which is ${formatNumber(Number(keys))}`;
    fields.refuse("PartitionCount", rule);
  }
  return count;
}

function namedCount(fields: Fields): number {
  const { element, report } = fields;
  const partitions = elementsAt(element, "Partition");
  const names = new Names("The partition Name", report);
  for (const partition of partitions) {
    const name = fields.of(partition).required("Name");
    if (name !== undefined) names.isNew(name, partition.line);
  }
  if (partitions.length === 0) report.error("<NamedPartition> needs a <Partition>", element.line);
  return partitions.length || 1;
}

export function readPartitions(
  service: Fields,
): Pick<ServiceReading, "partitionScheme" | "partitions"> {
  const [first, second] = service.element.children.flatMap((element) => {
    const scheme = SCHEMES.find((one) => sameName(`${one}Partition`, element.name));
    return scheme ? [{ scheme, fields: service.of(element) }] : [];
  });
  if (second)
    service.report.error("A service has one partition scheme", second.fields.element.line);
  if (!first || first.scheme === "Singleton")
    return { partitionScheme: "Singleton", partitions: 1 };
  const count = first.scheme === "Named" ? namedCount : uniformCount;
  return { partitionScheme: first.scheme, partitions: count(first.fields) };
}

export function readReplicas(
  service: Fields,
  isStateful: boolean,
): Pick<ServiceReading, "replicas" | "minReplicas"> {
  if (!isStateful) {
    const replicas = service.number("InstanceCount", INSTANCES, 1) ?? 1;
    const correlations = elementsAt(service.element, "ServiceCorrelations", "ServiceCorrelation");
    if (replicas === ON_EVERY_NODE && correlations.length > 0) {
      service.refuse("InstanceCount", "a service on every node cannot have service correlations");
    }
    return { replicas };
  }
  const target = service.number("TargetReplicaSetSize", wholeFrom(1), 1);
  const least = service.number("MinReplicaSetSize", wholeFrom(1), 1);
  if (target && least && least > target) {
    service.refuse("MinReplicaSetSize", `cannot be above TargetReplicaSetSize, which is ${target}`);
  }
  return { replicas: target ?? 1, minReplicas: least };
}

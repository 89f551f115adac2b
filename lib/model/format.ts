import { amountOf, type Amounts, fromPublic, resourcesIn, toPublic } from "./amounts";
import { isBytes, resourceLabel, resourceNoun } from "./resources";

const formatters = new Map<number, Intl.NumberFormat>();

export function formatNumber(value: number, decimals: number = 0): string {
  let formatter = formatters.get(decimals);
  if (!formatter) {
    formatter = new Intl.NumberFormat("en-US", { maximumFractionDigits: decimals });
    formatters.set(decimals, formatter);
  }
  return formatter.format(value);
}

/** "1 task", "1,200 tasks". */
export function counted(count: number, singular: string, plural: string = `${singular}s`): string {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

/** "a", "a and b", "a, b and c". */
export function listed(parts: readonly string[], last: "and" | "or" = "and"): string {
  if (parts.length < 2) return parts.join("");
  return `${parts.slice(0, -1).join(", ")} ${last} ${parts.at(-1)}`;
}

/** Reads 0% or 100% only when it is exactly so. */
export function formatPercent(fraction: number): string {
  const percent = Math.round(fraction * 100);
  if (percent === 0 && fraction > 0) return "<1%";
  if (percent === 100 && fraction !== 1) return fraction < 1 ? ">99%" : ">100%";
  return `${formatNumber(percent)}%`;
}

export interface DisplayUnit {
  readonly name: string;
  /** In cores, MiB or ones. */
  readonly size: number;
}

/** A resource has one unit wherever it is shown. `amount` decides only between "core" and "cores". */
export function displayUnit(resource: string, amount: number = 0): DisplayUnit {
  if (isBytes(resource)) return { name: "GiB", size: 1024 };
  const value = Math.abs(toPublic(resource, amount));
  if (resource === "cpu") return { name: value === 1 ? "core" : "cores", size: 1 };
  if (resource === "gpu") return { name: value === 1 ? "GPU" : "GPUs", size: 1 };
  if (resource === "pods" && value === 1) return { name: "pod", size: 1 };
  return { name: resource, size: 1 };
}

/** The figure alone, with fewer decimals the larger it is; never 0 for something that is not. */
export function formatFigure(resource: string, amount: number): string {
  const value = toPublic(resource, amount) / displayUnit(resource).size;
  const size = Math.abs(value);
  if (size > 0 && size < 0.01) return formatNumber(value, 1 - Math.floor(Math.log10(size)));
  return formatNumber(value, size >= 100 ? 1 : size >= 1 ? 2 : 3);
}

/** "4 cores", "1.5 GiB". */
export function formatAmount(resource: string, amount: number): string {
  if (amount === Infinity) return "unlimited";
  return `${formatFigure(resource, amount)} ${displayUnit(resource, amount).name}`;
}

/** Unrounded, in the API's unit: "612,028,416 MiB". */
export function formatExact(resource: string, amount: number): string {
  if (amount === Infinity) return "unlimited";
  const unit = isBytes(resource) ? "MiB" : displayUnit(resource, amount).name;
  return `${formatNumber(toPublic(resource, amount), 6)} ${unit}`;
}

/** With more decimals where needed, so that two amounts that differ never read the same. */
function distinctFigures(resource: string, amounts: readonly [number, number]): string[] {
  const { size } = displayUnit(resource);
  let figures = amounts.map((amount) => formatFigure(resource, amount));
  for (let decimals = 2; amounts[0] !== amounts[1] && figures[0] === figures[1]; decimals++) {
    figures = amounts.map((amount) => formatNumber(toPublic(resource, amount) / size, decimals));
  }
  return figures;
}

/** Two amounts that a sentence compares: "1 GiB" and "1.001 GiB". */
export function contrast(resource: string, one: number, other: number): [string, string] {
  const figures = distinctFigures(resource, [one, other]);
  const shown = (amount: number, at: number): string =>
    amount === Infinity ? "unlimited" : `${figures[at]} ${displayUnit(resource, amount).name}`;
  return [shown(one, 0), shown(other, 1)];
}

/** "38 of 40 cores". */
export function formatPart(
  resource: string,
  part: number,
  whole: number,
  separator: string = "of",
): string {
  if (whole === Infinity) return `${formatAmount(resource, part)} ${separator} unlimited`;
  const unit = displayUnit(resource, whole || part);
  const figures = distinctFigures(resource, [part, whole]);
  return `${figures[0]} ${separator} ${figures[1]} ${unit.name}`;
}

/** Under a heading that names a custom resource, its figures need not repeat the name as their unit. */
export function underHeading(resource: string, figures: string): string {
  return resourceLabel(resource) === resource && !isBytes(resource)
    ? figures.replace(` ${resource}`, "")
    : figures;
}

/** What a unit of bytes leaves unsaid: " of memory". Cores and GPUs speak for themselves. */
export function ofResource(resource: string): string {
  return isBytes(resource) ? ` of ${resourceNoun(resource)}` : "";
}

/** An amount that names its resource: "4 cores", "8 GiB of memory". */
export function describeAmount(resource: string, amount: number): string {
  return formatAmount(resource, amount) + ofResource(resource);
}

/** "4 cores and 8 GiB of memory", leaving out zeros. */
export function describeAmounts(amounts: Amounts): string {
  const present = resourcesIn(amounts).filter((resource) => amountOf(amounts, resource) > 0);
  return listed(present.map((name) => describeAmount(name, amountOf(amounts, name)))) || "nothing";
}

/** Text for an input, which reads back as exactly this amount. */
export function editableAmount(resource: string, amount: number): string {
  const value = toPublic(resource, amount);
  if (!isBytes(resource) || value === 0) return String(value);
  return value >= 1024 && value % 256 === 0 ? `${value / 1024}GiB` : `${value}MiB`;
}

/** "40 seconds", "3 days": the largest whole unit. */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds >= 2 * 86_400) return counted(Math.floor(seconds / 86_400), "day");
  if (seconds >= 3_600) return counted(Math.floor(seconds / 3_600), "hour");
  if (seconds >= 60) return counted(Math.floor(seconds / 60), "minute");
  return counted(seconds, "second");
}

/** Of an amount as the API gives it. */
export function formatPublic(resource: string, amount: number | undefined): string {
  return formatAmount(resource, fromPublic(resource, amount));
}

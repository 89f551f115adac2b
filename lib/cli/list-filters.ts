/** The flags that narrow or order a list. Each list offers only those that the server heeds for it. */
import { InvalidArgumentError, Option } from "commander";
import { isSortOf } from "@/lib/model/lists";
import type { Parameters } from "@/lib/model/paths";
import { NODE_STATES } from "@/lib/model/records";
import { valueFlag } from "./flags";

export const FILTERS = {
  search: () => valueFlag("--search <words>", "only those with these words in a name or label"),
  role: () => valueFlag("--role <role>", "only those of this role, or of one below it"),
  node: () => valueFlag("--node <name>", "only this node, or what is on it"),
  workload: () => valueFlag("--workload <name>", "only those of this workload"),
  id: () => valueFlag("--id <id>", "only this one"),
  state: () => new Option("--state <state>", "only those in this state").choices(NODE_STATES),
  running: () => new Option("--running", "only those with running work").conflicts("pending"),
  pending: () => new Option("--pending", "only those with pending work"),
  finding: () => valueFlag("--finding <kind>", "only those with a finding of this kind"),
  resource: () => valueFlag("--resource <name>", "the resource to divide (default: cpu)"),
} satisfies Record<string, () => Option>;

export type FilterName = keyof typeof FILTERS;

export type FilterFlags = Partial<
  Record<Exclude<FilterName, "running" | "pending"> | "sort", string> &
    Record<"running" | "pending", boolean>
>;

export function sortFlag(columns: readonly string[]): Option {
  const choices = columns.join(", ");
  return new Option("--sort <column>", `one of ${choices}; a leading - reverses it`).argParser(
    (value) => {
      if (isSortOf(columns, value)) return value;
      throw new InvalidArgumentError(`Choose from ${choices}.`);
    },
  );
}

export function queryOf({ search, running, pending, ...same }: FilterFlags): Parameters {
  return { ...same, q: search, status: pending ? "pending" : running ? "running" : undefined };
}

/** Compares the totals that the files print with the sums of their tasks and executors. */
import {
  addAmounts,
  type Amounts,
  amountOf,
  amountsFrom,
  NO_AMOUNTS,
  resourcesIn,
} from "@/lib/model/amounts";
import { counted, formatExact, listed, ofResource } from "@/lib/model/format";
import { DEFAULT_ROLE, lineageOf } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import type { FileReport } from "../report";
import type { Framework, Holder, Reported, Work } from "./reported";

const NAMED = 3;

interface Claimed {
  readonly key: string;
  readonly name: string;
  readonly amounts: Amounts | undefined;
}

function describe(amounts: Amounts): string {
  const each = (name: string): string =>
    formatExact(name, amountOf(amounts, name)) + ofResource(name);
  return listed(resourcesIn(amounts).map(each));
}

function* compare(
  noun: string,
  claims: readonly Claimed[],
  holders: readonly Holder[],
  keysOf: (holder: Holder) => readonly string[],
  report: FileReport,
): Steps<void> {
  if (!claims.some(({ amounts }) => amounts)) return;
  const sums = new Map<string, Amounts>();
  yield* pace(holders, (holder) => {
    for (const key of keysOf(holder)) {
      sums.set(key, addAmounts(sums.get(key) ?? NO_AMOUNTS, holder.resources.resources));
    }
  });
  let count = 0;
  for (const { key, name, amounts } of claims) {
    const sum = sums.get(key) ?? NO_AMOUNTS;
    const differing = resourcesIn(addAmounts(amounts ?? sum, sum, -1));
    if (differing.length === 0 || ++count > NAMED) continue;
    const [said, found] = [amounts ?? sum, sum].map((of) =>
      describe(amountsFrom(differing, (resource) => amountOf(of, resource))),
    );
    report.warning(
      `The file's totals disagree with its tasks: it says that the ${noun} ${name} uses ${said}, but its tasks and executors add up to ${found}. The tasks are what counts here`,
    );
  }
  if (count > NAMED)
    report.warning(`The totals of ${counted(count - NAMED, `more ${noun}`)} disagree too`);
}

export function* checkTotals(
  files: readonly Reported[],
  { tasks, executors }: Work,
  frameworks: ReadonlyMap<string, Framework>,
): Steps<void> {
  const holders = [...tasks, ...executors];
  const rolesOf = ({ role, frameworkId }: Holder): string[] =>
    lineageOf(role ?? frameworks.get(frameworkId)?.role ?? DEFAULT_ROLE);
  for (const { report, ...file } of files) {
    const agents = (file.agents ?? []).map(({ id, hostname, used }) => ({
      key: id,
      name: hostname,
      amounts: used,
    }));
    const owners = (file.frameworks ?? []).map(({ id, name, used }) => ({
      key: id,
      name,
      amounts: used,
    }));
    const roles = (file.policies ?? []).map(({ role, allocated }) => ({
      key: role,
      name: role,
      amounts: allocated,
    }));
    yield* compare("agent", agents, holders, ({ agentId }) => [agentId], report);
    yield* compare("framework", owners, holders, ({ frameworkId }) => [frameworkId], report);
    yield* compare("role", roles, holders, rolesOf, report);
  }
}

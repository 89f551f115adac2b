/** An agent's `--resources` text, such as `cpus(kafka):4;mem:8192;ports:[31000-32000]`. */
import type { Amounts } from "./amounts";
import { joinHoldings, NO_HOLDING } from "./holdings";
import { fromMesosName, toMesosPrecision } from "./mesos-names";
import { NO_PORTS, parsePorts, portsOverlap } from "./ports";
import { parseQuantity } from "./quantity";
import type { Holding } from "./records";
import type { Parsed } from "./refusal";
import { resourceNameProblem } from "./resources";
import { DEFAULT_ROLE, rolePathProblem } from "./role-path";

export interface AgentResources {
  /** Reserved or not. */
  readonly total: Holding;
  /** The static reservations, by role. */
  readonly reserved: ReadonlyMap<string, Holding>;
}

function holdingOf(name: string, value: string): Holding | string {
  if (name === "ports") {
    if (!/^\[(\d+-\d+(,|(?=\])))*\]$/.test(value))
      return "ports are written as ranges, such as [80-80,31000-32000]";
    const ports = parsePorts(value);
    return ports.ok ? { resources: {}, ports: ports.value } : ports.problem;
  }
  if (/^[[{]/.test(value)) return "sets, and ranges other than ports, cannot be held here";
  const ours = fromMesosName(name);
  if (
    ours === undefined ||
    /^(cpus|mem|disk|gpus)$/i.test(name) !== /^(cpus|mem|disk|gpus)$/.test(name)
  ) {
    return "Mesos's names are cpus, mem, disk, gpus and ports";
  }
  if (!/^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(value))
    return "the amount is a plain number from 0, with mem and disk in MB";
  const problem = resourceNameProblem(ours);
  if (problem) return problem;
  const amount = parseQuantity(ours, toMesosPrecision(Number(value)));
  if (!amount.ok) return amount.problem;
  const resources: Amounts = { [ours]: amount.value };
  return { resources, ports: NO_PORTS };
}

/** Also takes it as it is pasted from a command line or a file of settings. */
export function parseAgentResources(text: string): Parsed<AgentResources> {
  const bare = text
    .replace(/\s/g, "")
    .replace(/^(--resources|MESOS_RESOURCES)=/, "")
    .replace(/^(["'])(.*)\1$/, "$2");
  if (bare.startsWith("[")) {
    return { ok: false, problem: "Give the text form, such as cpus:4;mem:8192, not JSON" };
  }
  let total = NO_HOLDING;
  const reserved = new Map<string, Holding>();
  for (const entry of bare.split(";").filter(Boolean)) {
    const [, name, role = DEFAULT_ROLE, value = ""] =
      /^([^():]+)(?:\(([^()]*)\))?:([^:]*)$/.exec(entry) ?? [];
    const holding = name
      ? (rolePathProblem(role) ?? holdingOf(name, value))
      : "write name:amount or name(role):amount";
    const refuse = (why: string): Parsed<AgentResources> => ({
      ok: false,
      problem: `In "${entry.slice(0, 80)}": ${why}`,
    });
    if (typeof holding === "string") return refuse(holding);
    const own = role === DEFAULT_ROLE ? undefined : (reserved.get(role) ?? NO_HOLDING);
    const others = own ? [total] : [...reserved.values()];
    if (others.some(({ ports }) => portsOverlap(ports, holding.ports)))
      return refuse("a port is given twice");
    total = joinHoldings(total, holding);
    if (own) reserved.set(role, joinHoldings(own, holding));
  }
  return { ok: true, value: { total, reserved } };
}
